/* A host that lets its user script a video effect, and edit it while the video plays.
 *
 *   ffmpeg -i in.mp4 -s 640x360 -f rawvideo -pix_fmt rgb24 - |
 *     examples-video_filter 640 360 examples/filters/vignette.lua |
 *     ffplay -f rawvideo -pixel_format rgb24 -video_size 640x360 -
 *
 * The script defines filter(frame, number). A frame is height x width x 3 floats from 0 to 1. The
 * script is not trusted: if it fails or runs away, the video goes on without it. */
#include <luacl_lua.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    lcl_context *context;
    const char *path;
    struct stat loaded; /* the file, as it was when last read */
    lcl_script *script; /* NULL while there is none that works */
    int64_t shape[3];
    size_t bytes; /* in a frame */
} Filter;

static void show_line(const char *text, size_t length, void *file) {
    fwrite(text, 1, length, file);
}

static bool has_changed(Filter *filter) {
    struct stat now, before = filter->loaded;
    if (stat(filter->path, &now) != 0) return false; /* an editor may be replacing it */
    filter->loaded = now;
    return now.st_ino != before.st_ino || now.st_size != before.st_size ||
           now.st_mtim.tv_sec != before.st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != before.st_mtim.tv_nsec;
}

/* A version that doesn't load leaves the last one running. */
static void reload(Filter *filter) {
    lcl_script_options options = {.seconds = 5, .print = show_line, .data = stderr};
    lcl_script *script = lcl_script_create(filter->context, &options);
    if (lcl_script_load_file(script, filter->path) != LCL_OK) {
        fprintf(stderr, "%s\n", lcl_error());
        lcl_script_close(script);
        return;
    }
    lcl_script_close(filter->script);
    filter->script = script;
}

static lcl_status apply(const Filter *filter, const void *input, void *output, int64_t number) {
    lcl_array *pixels = lcl_from_data(filter->context, input, LCL_UINT8, 3, filter->shape);
    lcl_array *frame = lcl_div(lcl_astype(pixels, LCL_FLOAT32), lcl_real(255)), *result;
    lcl_script_call(filter->script, "filter", (lcl_array *[]){frame, lcl_integer(number)}, 2,
                    &result, 1);
    lcl_array *levels = lcl_round(lcl_mul(result, lcl_real(255)));
    pixels = lcl_broadcast_to(lcl_astype(levels, LCL_UINT8), 3, filter->shape); /* saturating */
    return lcl_read(pixels, output, filter->bytes);
}

/* Returns `output`, or `input` if there is no working script. */
static const void *filtered(Filter *filter, const void *input, void *output, int64_t number) {
    if (has_changed(filter)) reload(filter);
    if (!filter->script) return input;
    lcl_scope scope = lcl_scope_begin();
    lcl_status status = apply(filter, input, output, number);
    lcl_scope_end(scope);
    if (status == LCL_OK) return output;
    fprintf(stderr, "frame %lld: %s\n", (long long)number, lcl_error());
    lcl_script_close(filter->script);
    filter->script = NULL;
    return input;
}

static bool play(Filter *filter) {
    char *input = malloc(2 * filter->bytes);
    bool working = input != NULL;
    for (int64_t number = 1; working && fread(input, filter->bytes, 1, stdin) == 1; number++) {
        const void *frame = filtered(filter, input, input + filter->bytes, number);
        working = fwrite(frame, filter->bytes, 1, stdout) == 1 && fflush(stdout) == 0;
    }
    if (!working || ferror(stdin)) perror("video_filter");
    free(input);
    return working && !ferror(stdin);
}

static int64_t read_length(const char *text) {
    char *end;
    long length = strtol(text, &end, 10);
    return *end || length < 1 || length > 16384 ? 0 : length;
}

int main(int count, char **words) {
    int64_t width = count == 4 ? read_length(words[1]) : 0;
    int64_t height = width ? read_length(words[2]) : 0;
    if (!height) {
        fprintf(stderr, "usage: %s WIDTH HEIGHT FILTER.lua <IN.rgb >OUT.rgb\n", words[0]);
        return EXIT_FAILURE;
    }
    Filter filter = {.context = lcl_context_create(NULL),
                     .path = words[3],
                     .shape = {height, width, 3},
                     .bytes = (size_t)(height * width * 3)};
    has_changed(&filter);
    if (filter.context) reload(&filter);
    else fprintf(stderr, "%s\n", lcl_error());
    bool played = filter.script && play(&filter);
    lcl_script_close(filter.script);
    lcl_context_release(filter.context);
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
