/* A worker's main loop. workers.h describes what it hears and says. */
#include "serve.h"
#include "system/files.h"
#include "system/process.h"
#include "work/job.h"

#include <stdlib.h>

enum {
    PIECE_SIZE = 4096
};

static const struct {
    const char *kind;
    json_t *(*work)(struct job *job);
} kinds[] = {
    {"answer", job_answer},
    {"crash", job_crash},
    {"group", job_group},
    {"symbol", job_symbol},
};

json_t *job_error(const char *text) {
    return json_pack("{ss}", "error", text);
}

inq_status job_check(inq_status status) {
    if (status == INQ_NO_MEMORY)
        _Exit(EXIT_FAILED);
    return status;
}

static int add_to_buffer(void *buffer, const char *bytes, size_t size) {
    buffer_add(buffer, (struct bytes){bytes, size});
    return 0;
}

void job_render(const inq_report *report, const char *format, const char *options, struct buffer *text) {
    (void)job_check(inq_report_render(report, format, options, add_to_buffer, text));
}

/* Takes the message over. False if the server has gone. */
static bool say(json_t *message) {
    char *line = must(json_dumps(must(message), JSON_COMPACT));
    bool is_said = fputs(line, stdout) >= 0 && fputc('\n', stdout) >= 0 && fflush(stdout) == 0;
    free(line);
    json_decref(message);
    return is_said;
}

static json_t *hear(void) {
    struct buffer line = {0};
    char piece[PIECE_SIZE];
    while ((!line.size || line.data[line.size - 1] != '\n') && fgets(piece, sizeof piece, stdin))
        buffer_add(&line, bytes_of(piece));
    json_t *message = json_loadb(line.data, line.size, 0, NULL);
    buffer_clear(&line);
    return message;
}

static int tell_of_file(void *user, const char *path, uint64_t done, uint64_t total) {
    (void)total;
    struct job *job = user;
    struct pool pool = {0};
    const char *name = text_clean(&pool, bytes_of(path), SIZE_MAX);
    const json_t *set_aside = json_object_get(job->order, "set_aside");
    bool is_set_aside = false;
    for (size_t i = 0; i < json_array_size(set_aside); i++)
        is_set_aside |= strcmp(json_string_value(json_array_get(set_aside, i)), name) == 0;
    if (!is_set_aside && !say(json_pack("{sssb}", "reading", name, "ended", done != 0)))
        inq_context_cancel(job->context);
    pool_clear(&pool);
    return is_set_aside;
}

static int tell_of_download(void *user, const char *what, uint64_t done, uint64_t total) {
    struct job *job = user;
    struct pool pool = {0};
    if (what && !say(json_pack("{sssIsI}", "downloading", text_clean(&pool, bytes_of(what), SIZE_MAX), "done",
                               (json_int_t)done, "total", (json_int_t)total)))
        inq_context_cancel(job->context);
    pool_clear(&pool);
    return 0;
}

/* From a list of [key, value]. */
static bool set_all(inq_context *context, const json_t *settings) {
    for (size_t i = 0; i < json_array_size(settings); i++) {
        const json_t *pair = json_array_get(settings, i);
        if (job_check(inq_context_set(context, json_string_value(json_array_get(pair, 0)),
                                      json_string_value(json_array_get(pair, 1)))) != INQ_OK)
            return false;
    }
    return true;
}

static json_t *work(inq_context *shared, const json_t *order) {
    struct job job = {.order = order, .context = shared};
    const char *path = member_text(order, "file");
    if (path && !files_map(path, &job.file))
        return job_error("The uploaded file can no longer be read.");
    if (json_object_get(order, "settings"))
        (void)job_check(inq_context_derive(shared, &job.context));
    (void)inq_context_set_progress(job.context, INQ_EXAMINING, tell_of_file, &job);
    (void)inq_context_set_progress(job.context, INQ_DOWNLOADING, tell_of_download, &job);
    json_t *result =
        set_all(job.context, json_object_get(order, "settings")) ? NULL : job_error(inq_context_error(job.context));
    for (size_t i = 0; !result && i < COUNT_OF(kinds); i++)
        if (text_is(member_text(order, "kind"), kinds[i].kind))
            result = kinds[i].work(&job);
    if (job.context != shared)
        inq_context_destroy(job.context);
    files_unmap(job.file);
    pool_clear(&job.pool);
    return result;
}

int serve_as_worker(void) {
    must_for_json();
    json_t *greeting = hear();
    if (!greeting)
        return EXIT_WRONG_USAGE;
    process_become_worker((uint64_t)member_number(greeting, "memory"));
    inq_context *context = NULL;
    (void)job_check(inq_context_create(&context));
    /* The command line has checked them, but a file may have gone since. */
    if (!set_all(context, json_object_get(greeting, "settings"))) {
        complain(inq_context_error(context));
        _Exit(EXIT_FAILED);
    }
    /* So that the file which ends it is known. */
    (void)job_check(inq_context_set(context, "jobs", "1"));
    for (json_t *order; (order = hear()); json_decref(order))
        (void)say(json_pack("{so}", "result", work(context, order)));
    inq_context_destroy(context);
    json_decref(greeting);
    return 0;
}
