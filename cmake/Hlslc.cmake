# Compiles HLSL shaders to SPIR-V as part of a target.
#
#   include(Hlslc)
#   hlslc_add_shader(game shaders/sky.hlsl OUTPUT shaders/sky.spv ARGS -T ps_6_0 -E main)
#
# hlslc_add_shader(<target> <source> OUTPUT <file> [DIALECT dxc|glslang|glslc] [HEADER <variable>]
#                  [DEFINES <name[=value]>...] [INCLUDE_DIRS <folder>...] [ARGS <argument>...])
#
# <source> and INCLUDE_DIRS are relative to the current source folder, and OUTPUT to the current binary folder. With
# HEADER, the output is a C header with an array of that name. The shader is built before <target>, and again when it,
# one of its includes or the compiler changes. HLSLC_EXECUTABLE names the compiler; the default is hlslc on the PATH.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

find_program(HLSLC_EXECUTABLE hlslc REQUIRED DOC "The hlslc shader compiler")

function(hlslc_add_shader target source)
  cmake_parse_arguments(PARSE_ARGV 2 shader "" "OUTPUT;DIALECT;HEADER" "DEFINES;INCLUDE_DIRS;ARGS")
  if(NOT shader_OUTPUT OR shader_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: hlslc_add_shader(<target> <source> OUTPUT <file> [ARGS <argument>...])")
  endif()
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(ABSOLUTE_PATH shader_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
  cmake_path(GET output PARENT_PATH output_folder)
  set(depfile "${output}.d")

  if(NOT shader_DIALECT OR shader_DIALECT STREQUAL "dxc")
    if(shader_HEADER)
      set(args -Fh "${output}" -Vn "${shader_HEADER}" -MF "${depfile}")
    else()
      set(args -Fo "${output}" -MF "${depfile}")
    endif()
  elseif(shader_DIALECT STREQUAL "glslang")
    set(args glslang -D -V -o "${output}" --depfile "${depfile}")
    if(shader_HEADER)
      list(APPEND args --vn "${shader_HEADER}")
    endif()
  elseif(shader_DIALECT STREQUAL "glslc" AND NOT shader_HEADER)
    set(args glslc -x hlsl -o "${output}" -MD -MF "${depfile}")
  else()
    message(FATAL_ERROR "DIALECT is dxc, glslang or glslc, and glslc writes no HEADER")
  endif()

  list(TRANSFORM shader_DEFINES PREPEND -D)
  foreach(folder IN LISTS shader_INCLUDE_DIRS)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND args "-I${folder}")
  endforeach()

  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_folder}"
    COMMAND "${HLSLC_EXECUTABLE}" ${args} ${shader_DEFINES} ${shader_ARGS} "${source}"
    DEPENDS "${source}" "${HLSLC_EXECUTABLE}"
    DEPFILE "${depfile}"
    COMMENT "Compiling shader ${shader_OUTPUT}"
    COMMAND_EXPAND_LISTS VERBATIM)

  get_target_property(target_folder ${target} BINARY_DIR)
  if(target_folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
    target_sources(${target} PRIVATE "${output}")
  else()
    # CMake gives a command only to the targets of its own folder.
    string(MD5 hash "${output}")
    string(SUBSTRING "${hash}" 0 8 hash)
    cmake_path(GET output FILENAME name)
    string(MAKE_C_IDENTIFIER "${target}_${name}_${hash}" name)
    add_custom_target(${name} DEPENDS "${output}")
    add_dependencies(${target} ${name})
  endif()
endfunction()
