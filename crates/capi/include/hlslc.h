/* The C interface of hlslc. Generated from crates/capi/src by `cargo xtask codegen`. */

#ifndef HLSLC_H
#define HLSLC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a compile ended.
typedef enum HlslcStatus {
  // There was no error.
  HlslcStatus_Success,
  // The source has errors.
  HlslcStatus_Failed,
  // The job's arguments were refused.
  HlslcStatus_BadArguments,
  // `hlslc_session_cancel` stopped it.
  HlslcStatus_Cancelled,
  // The compiler has a bug.
  HlslcStatus_InternalError,
} HlslcStatus;

// Receives a file's contents.
typedef struct HlslcBuffer HlslcBuffer;

// What came of a compile. Every pointer that it gives out lives until `hlslc_result_free`.
typedef struct HlslcResult HlslcResult;

// A compiler that shares work between jobs and redoes only what an edit touches. Threads may share one.
typedef struct HlslcSession HlslcSession;

// A source file and the arguments to compile it with.
typedef struct HlslcJob {
  // The main file's path. It names the file in messages, and includes are sought beside it.
  const char *file;
  // Arguments as on a command line, without the program and the input. Those that name outputs have no effect.
  const char *const *args;
  // How many arguments there are.
  size_t arg_count;
  // Whose arguments they are: "dxc", "glslang" or "glslc". Null means "dxc".
  const char *dialect;
  // Whether to prepare the JSON of `hlslc_result_reflection`.
  bool reflect;
} HlslcJob;

// A source of files that replaces the disk.
typedef struct HlslcFiles {
  // Gives the file at `path` to `hlslc_buffer_append` and returns true, or returns false if there is none; then the
  // include search goes on. `path` has slashes on every system. A session calls it on any thread that compiles, and
  // it must not call that session. It must not throw.
  bool (*read)(void *user_data, const char *path, struct HlslcBuffer *contents);
  // Passed to `read`.
  void *user_data;
} HlslcFiles;

// An error or a warning.
typedef struct HlslcDiagnostic {
  // Whether it is an error.
  bool is_error;
  // What is wrong.
  const char *message;
  // The file, or an empty string if no place in the source is at fault.
  const char *file;
  // The line from 1, or 0 if there is no file.
  uint32_t line;
  // The column in bytes from 1, or 0 if there is no file.
  uint32_t column;
} HlslcDiagnostic;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *hlslc_version(void);

// Compiles one job with nothing cached, and always returns a result, which the caller frees.
//
// `source` is the main file's contents, or null to read that file like any other. `files` may be null for the disk.
//
// # Safety
// `job` and `files` are as their types describe, and `source` points to `source_size` bytes.
struct HlslcResult *hlslc_compile(const struct HlslcJob *job,
                                  const char *source,
                                  size_t source_size,
                                  const struct HlslcFiles *files);

// Copies bytes to the end of a buffer.
//
// # Safety
// `data` points to `size` bytes.
void hlslc_buffer_append(struct HlslcBuffer *buffer, const char *data, size_t size);

// How the compile ended.
enum HlslcStatus hlslc_result_status(const struct HlslcResult *result);

// The module's words, with their number in `word_count`; null and 0 if there is no module.
const uint32_t *hlslc_result_spirv(const struct HlslcResult *result, size_t *word_count);

// All errors and warnings as the command prints them; empty if there are none.
const char *hlslc_result_messages(const struct HlslcResult *result);

// Fills `diagnostic` with the error or warning at `index`, or returns false if that is past the last.
bool hlslc_result_diagnostic(const struct HlslcResult *result, size_t index, struct HlslcDiagnostic *diagnostic);

// The path of each file that was read, the main file at index 0; null past the last.
const char *hlslc_result_file(const struct HlslcResult *result, size_t index);

// The module's interface as JSON; null unless the job asked for it and succeeded.
const char *hlslc_result_reflection(const struct HlslcResult *result);

// Frees a result, which may be null.
void hlslc_result_free(struct HlslcResult *result);

// Makes a session. `files` is copied, and may be null for the disk.
//
// # Safety
// `files` is as its type describes for as long as the session lives.
struct HlslcSession *hlslc_session_new(const struct HlslcFiles *files);

// Gives `path` these contents, whatever the disk or the callback holds; null contents make it missing.
// Returns false if `path` is not UTF-8.
//
// # Safety
// `path` is a string, and `contents` points to `size` bytes.
bool hlslc_session_set_file(const struct HlslcSession *session, const char *path, const char *contents, size_t size);

// Reads `path` again from the disk or the callback, undoing `hlslc_session_set_file`. A null path stands for every
// file that was not set. Returns whether anything changed.
//
// # Safety
// `path` is a string or null.
bool hlslc_session_reload(const struct HlslcSession *session, const char *path);

// Compiles a job, and always returns a result, which the caller frees. It may outlive the session.
//
// # Safety
// `job` is as its type describes.
struct HlslcResult *hlslc_session_compile(const struct HlslcSession *session, const struct HlslcJob *job);

// Drops what the session remembers about a job.
//
// # Safety
// `job` is as its type describes.
void hlslc_session_forget(const struct HlslcSession *session, const struct HlslcJob *job);

// Stops the compiles that are running on other threads, and waits for them.
void hlslc_session_cancel(const struct HlslcSession *session);

// Frees a session, which may be null. No other thread may be using it.
void hlslc_session_free(struct HlslcSession *session);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HLSLC_H */
