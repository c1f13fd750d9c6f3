#include "output.h"

#include "platform.h"

#include <inquest.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    DRAFT_NAMES_TRIED = 10000,
    BAR_WIDTH = 24,
    LONGEST_NAME_SHOWN = 32,
};

static const char *final_path(const struct output *output) {
    return output->target ? output->target : output->path;
}

/* Its name is short, since that of the file may be as long as the system allows. */
static FILE *create_draft(struct output *output) {
    const char *path = final_path(output);
    size_t folder = strlen(path);
    while (folder && !strchr(PLATFORM_SEPARATORS, path[folder - 1]))
        folder--;
    size_t size = folder + sizeof ".inquest-9999.part";
    output->draft_path = malloc(size);
    FILE *stream = NULL;
    errno = output->draft_path ? EEXIST : ENOMEM;
    for (int i = 0; i < DRAFT_NAMES_TRIED && !stream && errno == EEXIST; i++) {
        (void)snprintf(output->draft_path, size, "%.*s.inquest-%d.part", (int)folder, path, i);
        stream = platform_create(output->draft_path, true);
    }
    if (stream)
        platform_remove_if_ended(output->draft_path);
    return stream;
}

static FILE *open_stream(struct output *output) {
    if (!output->path)
        return stdout;
    output->target = platform_follow_link(output->path);
    return platform_is_special(final_path(output)) ? platform_create(output->path, false) : create_draft(output);
}

static void record_failure(struct output *output) {
    if (!output->error)
        output->error = errno ? errno : EIO;
}

int output_write(void *output, const char *bytes, size_t size) {
    struct output *to = output;
    if (!to->stream && !to->error)
        to->stream = open_stream(to);
    if (!to->stream || !platform_write(to->stream, bytes, size))
        record_failure(to);
    return to->error;
}

bool output_finish(struct output *output, bool keep) {
    if (output->stream && (output->path ? fclose(output->stream) : fflush(output->stream)) != 0)
        record_failure(output);
    if (output->stream && output->draft_path) {
        if (keep && !output->error && !platform_replace(output->draft_path, final_path(output)))
            record_failure(output);
        if (!keep || output->error)
            platform_remove(output->draft_path);
        platform_remove_if_ended(NULL);
    }
    free(output->draft_path);
    free(output->target);
    /* Whoever closes a pipe, as head does, wants no more words. */
    if (output->error && output->error != EPIPE)
        output_complain(output->path ? output->path : "standard output", strerror(output->error));
    return !output->error;
}

static void print_safely(const char *text, size_t most) {
    size_t printed = 0;
    size_t at = 0;
    while (text[at] && at < most) {
        size_t length = 0;
        bool is_harmless = inq_is_harmless(text + at, &length);
        size_t next = at + length;
        if (!is_harmless) {
            (void)platform_write(stderr, text + printed, at - printed);
            (void)fputc('?', stderr);
            printed = next;
        }
        at = next;
    }
    (void)platform_write(stderr, text + printed, at - printed);
}

void output_complain(const char *subject, const char *problem) {
    (void)fflush(stdout);
    (void)fputs("inquest: ", stderr);
    if (subject) {
        print_safely(subject, SIZE_MAX);
        (void)fputs(": ", stderr);
    }
    print_safely(problem, SIZE_MAX);
    (void)fputc('\n', stderr);
    (void)fflush(stderr); /* Windows buffers it in a pipe */
}

int output_progress(void *unused, const char *what, uint64_t done, uint64_t total) {
    (void)unused;
    (void)fputs("\r\033[K", stderr);
    if (what) {
        char bar[BAR_WIDTH + 1] = {0};
        for (uint64_t i = 0; i < BAR_WIDTH; i++)
            bar[i] = total && i < done * BAR_WIDTH / total ? '#' : '.';
        (void)fprintf(stderr, "[%s] %6.1f MB  ", bar, (double)done / 1e6);
        print_safely(what, LONGEST_NAME_SHOWN);
    }
    (void)fflush(stderr);
    return 0;
}

int output_group_progress(void *unused, const char *what, uint64_t done, uint64_t total) {
    (void)unused;
    (void)total;
    (void)fputs("\r\033[K", stderr);
    if (what) {
        (void)fprintf(stderr, "%llu inputs read  ", (unsigned long long)done);
        what += strlen(what) > LONGEST_NAME_SHOWN ? strlen(what) - LONGEST_NAME_SHOWN : 0;
        while ((*what & 0xC0) == 0x80)
            what++;
        print_safely(what, LONGEST_NAME_SHOWN);
    }
    (void)fflush(stderr);
    return 0;
}
