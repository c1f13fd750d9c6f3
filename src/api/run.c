#include "api/run.h"

#include "api/runs.h"
#include "base/ascii.h"
#include "base/path.h"
#include "codes/codes.h"
#include "format/pe/pe.h"
#include "os/file_write.h"
#include "tools/run/command_line.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_DUMPS = 100, /* after these, failures are diagnosed without one */
    ERROR_ACCESS_DENIED = 5,
    ERROR_INVALID_PARAMETER = 87,
    ERROR_ELEVATION_REQUIRED = 740,
};

static uint64_t number_setting(const inq_context *context, const char *key, uint64_t otherwise) {
    const char *value = context_setting(context, key);
    return value ? strtoull(value, NULL, 10) : otherwise;
}

static uint64_t time_limit(const inq_context *context) {
    return context_setting(context, "hang-after") ? 1000 * number_setting(context, "hang-after", 0) : UINT64_MAX;
}

static bool tell(const inq_context *context, const char *message) {
    return context->watching.tell && context->watching.tell(context->watching.user, message, 0, 0) != 0;
}

static bool should_stop(void *runs) {
    return tell(((struct runs *)runs)->context, NULL);
}

static void check_loading(void *runs, struct snapshot *snapshot) {
    runs_check_loading(runs, snapshot);
}

static void check_request(void *runs, struct arena *arena, const struct load_request *request,
                          struct watch_failed_load *load) {
    runs_check_request(runs, arena, request, load);
}

static bool shows_failure(void *runs, const struct snapshot *snapshot) {
    return runs_is_proof(runs, snapshot);
}

static bool can_write_to(const char *folder) {
    struct draft_file *trial = draft_file_create(folder);
    bool created = trial != NULL;
    draft_file_destroy(trial);
    return created;
}

/* Checked first, because the failure may take hours to come. NULL if there is no place. */
static const char *choose_dump_folder(const struct runs *runs) {
    const char *named = context_setting(runs->context, "dump-dir");
    if (named)
        return can_write_to(named) ? named : NULL;
    if (can_write_to("."))
        return ".";
    return can_write_to(runs->system->temporary_folder) ? runs->system->temporary_folder : NULL;
}

static inq_status refuse_dump_folder(struct runs *runs, inq_report **report) {
    const char *named = context_setting(runs->context, "dump-dir");
    runs->subject = named ? named : ".";
    return runs_refuse(runs, REPORT_WE_FAILED,
                       (struct note){"dump-not-written", "no dump can be written to this folder: name another with "
                                                         "--dump-dir"},
                       report);
}

static struct watcher watcher_for(struct runs *runs, struct debugger *debugger, const char *dump_folder) {
    return (struct watcher){.debugger = debugger,
                            .system = runs->system,
                            .options = {.dump_folder = runs->dump_count < MOST_DUMPS ? dump_folder : NULL,
                                        .full = context_setting(runs->context, "full") != NULL,
                                        .dumps_exits = context_setting(runs->context, "dump-dir") != NULL,
                                        .trace_handles = context_setting(runs->context, "trace-handles") != NULL,
                                        .should_stop = should_stop,
                                        .check_loading = check_loading,
                                        .check_request = check_request,
                                        .shows_failure = shows_failure,
                                        .user = runs}};
}

static struct note system_refusal(struct arena *arena, const char *action, uint32_t error) {
    struct code code = {0};
    code_by_value(CODE_WIN32, error, &code);
    return (struct note){"unreadable", arena_printf(arena, "Windows refused to %s, with error %" PRIu32 "%s%s", action,
                                                    error, code.name ? ", " : "", code.name ? code.name : "")};
}

static struct note start_problem(struct arena *arena, uint32_t error) {
    if (error == ERROR_ELEVATION_REQUIRED)
        return (struct note){"unreadable", "it must run as administrator, so run inquest as administrator too"};
    return system_refusal(arena, "start it", error);
}

static struct note guard_problem(struct arena *arena, uint32_t error) {
    if (error == ERROR_ACCESS_DENIED)
        return (struct note){"unreadable", "only an administrator can turn the page heap on, so run inquest as one"};
    return system_refusal(arena, "turn the page heap on", error);
}

/* Windows refuses to start one with the error that also means a wrong CPU. */
static bool is_library(const char *path) {
    struct file_view file;
    struct pe_image image;
    if (file_map(path, &file) != FILE_OK)
        return false;
    bool is_dll = pe_open_file(&image, file.bytes) && (image.characteristics & PE_FILE_DLL);
    file_close(&file);
    return is_dll;
}

/* Returns the Win32 error that kept the program from starting, unless that was a load failure. */
static uint32_t run_once(struct watcher *watcher, const char *path, const char *command_line, uint64_t limit) {
    uint32_t error = watcher_start(watcher, path, command_line);
    if (error && !watcher->failures.count)
        return error;
    if (!error && watcher_follow(watcher, limit) == WATCHER_RUNNING)
        watcher_sample(watcher, WATCH_OVERDUE);
    watcher_finish(watcher);
    return 0;
}

inq_status run_program(inq_context *context, struct debugger *debugger, const char *const *words, size_t count,
                       inq_report **report) {
    struct debug_system system;
    struct runs runs = {
        .context = context, .system = &system, .subject = words[0], .planned = number_setting(context, "repeat", 1)};
    debugger->describe_system(&runs.arena, &system);
    const char *path = debugger->find_program(&runs.arena, words[0]);
    if (!path)
        return runs_refuse(&runs, REPORT_BAD_INPUT,
                           (struct note){"not-found", "no such program, in the current folder or on PATH"}, report);
    if (is_library(path))
        return runs_refuse(&runs, REPORT_BAD_INPUT,
                           (struct note){"unsupported-format",
                                         "this is a DLL: run the program that loads it, or check it with inquest deps"},
                           report);
    const char *dump_folder = choose_dump_folder(&runs);
    if (!dump_folder)
        return refuse_dump_folder(&runs, report);
    const char *command_line = command_line_join(&runs.arena, path, words + 1, count - 1);
    bool going = true;
    while (going && runs.count < runs.planned && !runs.interrupted && !runs.arena.failed) {
        struct watcher watcher = watcher_for(&runs, debugger, dump_folder);
        uint32_t refusal = context_setting(context, "guard-heap") ? watcher_guard_heap(&watcher, path) : 0;
        if (refusal)
            return runs_refuse(&runs, REPORT_BAD_INPUT, guard_problem(&runs.arena, refusal), report);
        uint32_t error = run_once(&watcher, path, command_line, time_limit(context));
        bool failed = !error && runs_add(&runs, &watcher);
        watcher_deinit(&watcher);
        if (error && !runs.count)
            return runs_refuse(&runs, REPORT_BAD_INPUT, start_problem(&runs.arena, error), report);
        runs.interrupted |= error != 0;
        if (failed && runs.planned > 1)
            tell(context, arena_printf(&runs.arena, "run %" PRIu64 " of %" PRIu64 " failed", runs.count, runs.planned));
        going = !failed || context_setting(context, "keep-going");
    }
    return runs_report(&runs, report);
}

static struct note attach_problem(struct arena *arena, uint32_t error) {
    if (error == ERROR_INVALID_PARAMETER)
        return (struct note){"not-found", "no process has this id, or a debugger is attached to it already"};
    if (error == ERROR_ACCESS_DENIED)
        return (struct note){"unreadable",
                             "Windows refused to let inquest debug this process. Run inquest as "
                             "administrator; a protected process, or one that has a debugger, stays closed"};
    return system_refusal(arena, "attach to it", error);
}

/* 0 unless it is a decimal number that a process could have. */
static uint32_t parse_process_id(const char *text) {
    uint64_t id = text[ascii_count_digits(text)] ? 0 : strtoull(text, NULL, 10);
    return id <= UINT32_MAX ? (uint32_t)id : 0;
}

/* People attach to a program that has hung as often as to one that will crash. */
static void follow_attached(struct runs *runs, struct watcher *watcher) {
    uint64_t limit = time_limit(runs->context);
    struct snapshot *first = watcher_peek(watcher);
    if (first && runs_is_proof(runs, first))
        limit = 0;
    else if (first && limit == UINT64_MAX)
        tell(runs->context, arena_printf(&runs->arena,
                                         "waiting for %s to fail. If it is stuck, press Ctrl-C for a report; it will "
                                         "go on running",
                                         path_name(first->path)));
    snapshot_destroy(first);
    enum watcher_state state = watcher_follow(watcher, limit);
    if (state != WATCHER_ENDED && !watcher->arena.failed)
        watcher_sample(watcher, state == WATCHER_RUNNING ? WATCH_OVERDUE : WATCH_STOPPED);
    watcher_finish(watcher);
}

inq_status run_attached(inq_context *context, struct debugger *debugger, const char *const *words, size_t count,
                        inq_report **report) {
    struct debug_system system;
    struct runs runs = {.context = context, .system = &system, .subject = words[0], .planned = 1};
    uint32_t id = count == 1 ? parse_process_id(words[0]) : 0;
    if (!id)
        return runs_refuse(&runs, REPORT_WRONG_USAGE,
                           (struct note){"not-a-process-id", "give the id of one process, as tasklist and Task "
                                                             "Manager's Details tab show it"},
                           report);
    debugger->describe_system(&runs.arena, &system);
    const char *dump_folder = choose_dump_folder(&runs);
    if (!dump_folder)
        return refuse_dump_folder(&runs, report);
    struct watcher watcher = watcher_for(&runs, debugger, dump_folder);
    uint32_t error = watcher_attach(&watcher, id);
    if (!error) {
        follow_attached(&runs, &watcher);
        runs_add(&runs, &watcher);
    }
    watcher_deinit(&watcher);
    return error ? runs_refuse(&runs, REPORT_BAD_INPUT, attach_problem(&runs.arena, error), report)
                 : runs_report(&runs, report);
}

typedef inq_status (*command_fn)(inq_context *, struct debugger *, const char *const *, size_t, inq_report **);

static inq_status with_debugger(inq_context *context, command_fn command, const char *elsewhere,
                                const char *const *words, size_t count, inq_report **report) {
    if (!report_can_start(context, words, count, report))
        return INQ_BAD_ARGUMENT;
    if (!debugger_is_available())
        return runs_refuse(&(struct runs){.subject = words[0]}, REPORT_WRONG_USAGE,
                           (struct note){"needs-windows", elsewhere}, report);
    struct debugger *debugger = debugger_create();
    if (!debugger)
        return INQ_NO_MEMORY;
    inq_status status = command(context, debugger, words, count, report);
    debugger->destroy(debugger);
    return report_note_symbol_path(context, status, report);
}

inq_status inq_run_program(inq_context *context, const char *const *words, size_t count, inq_report **report) {
    return with_debugger(context, run_program,
                         "running a program needs Windows' debugging API. On Linux, use the Windows build of inquest "
                         "('make windows' builds it) under Wine: wine inquest.exe run -- PROGRAM.exe",
                         words, count, report);
}

inq_status inq_attach_process(inq_context *context, const char *const *words, size_t count, inq_report **report) {
    return with_debugger(context, run_attached,
                         "attaching needs Windows' debugging API. On Linux, use the Windows build of inquest ('make "
                         "windows' builds it) under Wine, with the id that 'wine tasklist' shows: wine inquest.exe "
                         "attach PID",
                         words, count, report);
}
