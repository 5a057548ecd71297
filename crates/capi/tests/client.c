/* Uses every function of the C interface, as an engine would. */
#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "hlslc.h"

static const char SKY[] = "#include \"tint.h\"\n"
                          "cbuffer Frame : register(b3) { float exposure; }\n"
                          "float4 main() : SV_Target { return TINT * exposure; }\n";
static const char *const DXC_ARGS[] = {"-T", "ps_6_0"};
static const HlslcJob JOB = {"shaders/sky.hlsl", DXC_ARGS, 2, NULL, true};

static bool read_header(void *user_data, const char *path, HlslcBuffer *contents) {
    const char *header = *(const char **)user_data;
    if (strcmp(path, "shaders/tint.h") != 0) return false;
    hlslc_buffer_append(contents, header, strlen(header));
    return true;
}

static bool same_module(const HlslcResult *a, const HlslcResult *b) {
    size_t a_count, b_count;
    const uint32_t *a_words = hlslc_result_spirv(a, &a_count), *b_words = hlslc_result_spirv(b, &b_count);
    assert(a_words && b_words && a_words[0] == 0x07230203);
    return a_count == b_count && memcmp(a_words, b_words, 4 * a_count) == 0;
}

static void expect_status(HlslcResult *result, HlslcStatus status, const char *message) {
    fputs(hlslc_result_messages(result), stdout);
    assert(hlslc_result_status(result) == status);
    assert(strstr(hlslc_result_messages(result), message));
    hlslc_result_free(result);
}

static void reports_errors(const HlslcFiles *files) {
    const char broken[] = "float4 main() : SV_Target {\n    return colour;\n}";
    HlslcResult *result = hlslc_compile(&JOB, broken, strlen(broken), files);
    HlslcDiagnostic error;
    size_t count;
    assert(!hlslc_result_spirv(result, &count) && count == 0 && !hlslc_result_reflection(result));
    assert(hlslc_result_diagnostic(result, 0, &error) && !hlslc_result_diagnostic(result, 1, &error));
    assert(error.is_error && error.line == 2 && error.column == 12 && strcmp(error.file, JOB.file) == 0);
    expect_status(result, HlslcStatus_Failed, "colour");

    HlslcJob no_profile = {JOB.file, NULL, 0, NULL, false};
    expect_status(hlslc_compile(&no_profile, "", 0, files), HlslcStatus_BadArguments, "-T");
}

static void takes_glslang_arguments(const HlslcFiles *files) {
    const char *const args[] = {"-S", "frag", "-e", "main"};
    HlslcJob job = {JOB.file, args, 4, "glslang", false};
    expect_status(hlslc_compile(&job, SKY, strlen(SKY), files), HlslcStatus_Success, "");
}

static void takes_files_from_windows(const HlslcFiles *files, const HlslcResult *clean) {
    char utf16[2 * sizeof SKY] = "\xff\xfe";
    for (size_t i = 0; SKY[i]; ++i) utf16[2 + 2 * i] = SKY[i];
    HlslcJob job = {"shaders\\sky.hlsl", DXC_ARGS, 2, NULL, false};
    HlslcSession *session = hlslc_session_new(files);
    hlslc_session_set_file(session, job.file, utf16, sizeof utf16);
    HlslcResult *results[] = {hlslc_compile(&job, utf16, sizeof utf16, files), hlslc_session_compile(session, &job)};
    for (size_t i = 0; i < 2; ++i) {
        assert(same_module(results[i], clean));
        hlslc_result_free(results[i]);
    }
    hlslc_session_free(session);
}

static void follows_edits(const HlslcFiles *files, const HlslcResult *fresh) {
    HlslcSession *session = hlslc_session_new(files);
    assert(hlslc_session_set_file(session, JOB.file, SKY, strlen(SKY)));
    HlslcResult *before = hlslc_session_compile(session, &JOB);
    assert(same_module(before, fresh) && !hlslc_session_reload(session, NULL));

    *(const char **)files->user_data = "#define TINT 0.25";
    assert(hlslc_session_reload(session, "shaders/tint.h"));
    hlslc_session_cancel(session);
    HlslcResult *after = hlslc_session_compile(session, &JOB);

    hlslc_session_set_file(session, "shaders/tint.h", NULL, 0);
    expect_status(hlslc_session_compile(session, &JOB), HlslcStatus_Failed, "not found");
    hlslc_session_forget(session, &JOB);
    hlslc_session_free(session);

    assert(!same_module(before, after));
    hlslc_result_free(before);
    hlslc_result_free(after);
}

int main(void) {
    const char *header = "#define TINT 0.5";
    HlslcFiles files = {read_header, &header};
    assert(strchr(hlslc_version(), '.'));

    HlslcResult *result = hlslc_compile(&JOB, SKY, strlen(SKY), &files);
    assert(hlslc_result_status(result) == HlslcStatus_Success);
    assert(strstr(hlslc_result_reflection(result), "\"exposure\""));
    assert(strstr(hlslc_result_file(result, 1), "tint.h") && !hlslc_result_file(result, 2));

    reports_errors(&files);
    takes_glslang_arguments(&files);
    takes_files_from_windows(&files, result);
    follows_edits(&files, result);
    hlslc_result_free(result);
    return 0;
}
