/* Workers take the inputs in any order. Folders are listed as the work reaches them, so memory does not grow with the
 * number of files. */
#include "api/batch.h"

#include "api/saved.h"
#include "base/ascii.h"
#include "base/path.h"
#include "input/bundle.h"
#include "input/input_walk.h"
#include "os/clock.h"
#include "os/thread.h"

#include <stdlib.h>

enum {
    REPORTS_WAITING_PER_JOB = 4, /* bounds the memory held while one slow input keeps the rest waiting */
    QUIET_MILLISECONDS = 500,    /* before the first word of progress */
    PROGRESS_MILLISECONDS = 100,
};

/* A step of the walk, from when a worker takes it until its report is delivered. */
struct slot {
    struct arena arena;
    struct walk_step step;
    bool done;
    size_t gathered; /* the saved reports that the job has taken */
    bool gathered_evidence;
    inq_status status;
    struct result result;
};

struct batch {
    inq_context *context;
    const struct batch_job *job;
    void *user;
    bool alone;

    struct monitor *walking; /* guards these, and is taken first */
    struct input_walk walk;
    size_t started;
    bool has_first_step;
    bool walked;

    struct monitor *monitor; /* guards the rest, but for a slot that a worker has taken */
    struct slot *slots;      /* a ring */
    size_t slot_count;
    size_t delivered;
    bool delivering;
    inq_status status;

    /* These belong to whoever is delivering. */
    struct window window;
    bool folder_gave_report;
    uint64_t gathered;
    uint64_t next_progress;
    bool showed_progress;
};

static inq_status examine(const struct batch *batch, const struct input *input, struct result *result) {
    const struct batch_job *job = batch->job;
    inq_status status = job->analyze ? job->analyze(batch->context, input, result)
                                     : job->examine(batch->context, input, &result->report);
    status = analyze_confirm(input, status, result);
    return result->analysis && job->wants_reports ? result_make_report(result) : status;
}

/* False if the file is to be set aside. */
static bool tell_of_examining(const struct batch *batch, const struct walk_step *step, bool has_ended) {
    const struct listener *examining = &batch->context->examining;
    if (!examining->tell || step->kind == WALK_FOLDER_END)
        return true;
    monitor_enter(batch->monitor);
    int result = examining->tell(examining->user, step->path, has_ended, 1);
    monitor_leave(batch->monitor);
    return result == 0;
}

static inq_status gather(const struct batch *batch, struct slot *slot) {
    for (size_t i = 0; i < slot->gathered; i++) {
        struct input report = walk_step_take_saved(&slot->step, &slot->arena);
        slot->gathered_evidence |= batch->job->take_saved(batch->user, &report);
    }
    return slot->arena.failed ? INQ_NO_MEMORY : INQ_OK;
}

static void analyze_step(const struct batch *batch, struct slot *slot) {
    struct walk_step *step = &slot->step;
    struct result *result = &slot->result;
    const struct batch_job *job = batch->job;
    if (step->kind == WALK_FOUND_FILE && !step->problem.id && job->unopened && !slot->arena.failed &&
        ascii_matches_any(path_extension(step->path), job->unopened))
        return;
    if (tell_of_examining(batch, step, false))
        walk_step_load(step);
    else
        step->problem = (struct note){"set-aside", "this file was set aside, because reading it failed or passed the "
                                                   "limit on time or memory"};
    step->input.is_among_many = !batch->alone;
    slot->gathered = job->take_saved && !step->problem.id && !slot->arena.failed ? step->saved_count : 0;
    if (slot->arena.failed || step->error == FILE_NO_MEMORY)
        slot->status = INQ_NO_MEMORY;
    else if (step->kind != WALK_FOLDER_END && step->problem.id)
        slot->status = analyze_refusal(step->path, step->problem, &result->report);
    else if (slot->gathered)
        slot->status = gather(batch, slot);
    else if (step->saved_count)
        slot->status = saved_show(batch->context, &step->input, &result->report);
    else if (step->kind != WALK_FOLDER_END)
        slot->status = examine(batch, &step->input, result);
    walk_step_unload(step);
    if (slot->status != INQ_NO_MEMORY)
        (void)tell_of_examining(batch, step, true);
    if (step->kind == WALK_FOUND_FILE && !step->saved_count &&
        input_is_passed_over(job->wanted, step->path, inq_report_get(result->report, "/error/id")))
        result_clear(result);
}

static bool has_result(const struct slot *slot) {
    return slot->result.report || slot->result.analysis;
}

/* False if the user has had enough. */
static bool show_progress(struct batch *batch, const struct slot *slot) {
    const inq_context *context = batch->context;
    batch->gathered += slot->gathered ? slot->gathered : 1;
    if (!context->grouping.tell || clock_milliseconds() < batch->next_progress)
        return true;
    batch->next_progress = clock_milliseconds() + PROGRESS_MILLISECONDS;
    batch->showed_progress = true;
    return context->grouping.tell(context->grouping.user, slot->step.path, batch->gathered, 0) == 0;
}

/* False if the user wants the file left alone. */
static bool tell_of_reading(const struct batch *batch, struct slot *slot) {
    const struct listener *reading = &batch->context->reading;
    const char *path = slot->step.path;
    if (!reading->tell || !(has_result(slot) || slot->gathered_evidence))
        return true;
    if (slot->step.saved_count)
        path = arena_copy_n(&slot->arena, path, (size_t)(strrchr(path, ':') - path));
    return reading->tell(reading->user, path, 0, 0) == 0;
}

static inq_status deliver(struct batch *batch, struct slot *slot) {
    if (batch->context->cancelled || !tell_of_reading(batch, slot))
        return INQ_STOPPED;
    const char *nothing = batch->job->analyze ? "no dump, event log or text of a failure is in this folder"
                                              : batch->job->nothing_in_folder;
    struct note empty = {"no-evidence", slot->step.problem.id ? slot->step.problem.text : nothing};
    if (slot->step.kind == WALK_FOLDER_END && !batch->folder_gave_report && slot->status == INQ_OK)
        slot->status = analyze_refusal(slot->step.path, empty, &slot->result.report);
    bool gave_any = has_result(slot) || slot->gathered;
    batch->folder_gave_report = slot->step.kind == WALK_FOUND_FILE && (batch->folder_gave_report || gave_any);
    if (gave_any && batch->job->take_saved && !show_progress(batch, slot))
        return INQ_STOPPED;
    if (slot->status != INQ_OK && slot->status != INQ_BAD_INPUT)
        return slot->status;
    slot->result.is_found = slot->step.kind == WALK_FOUND_FILE && !slot->step.saved_count;
    slot->result.is_alone = batch->alone;
    return has_result(slot) ? window_add(&batch->window, &slot->result) : INQ_OK;
}

static void clear(struct slot *slot) {
    walk_step_unload(&slot->step);
    result_clear(&slot->result);
    arena_deinit(&slot->arena);
    slot->status = INQ_OK;
    slot->gathered = 0;
    slot->gathered_evidence = false;
}

/* Called inside the monitor, which it leaves during each delivery so that the other workers go on. */
static void deliver_ready(struct batch *batch) {
    if (batch->delivering)
        return;
    batch->delivering = true;
    while (batch->status == INQ_OK && batch->slots[batch->delivered % batch->slot_count].done) {
        struct slot *slot = &batch->slots[batch->delivered % batch->slot_count];
        monitor_leave(batch->monitor);
        inq_status status = deliver(batch, slot);
        clear(slot);
        monitor_enter(batch->monitor);
        slot->done = false;
        batch->status = status;
        batch->delivered++;
        monitor_wake_all(batch->monitor);
    }
    batch->delivering = false;
}

/* False if the work has ended. */
static bool wait_for_slot(struct batch *batch) {
    monitor_enter(batch->monitor);
    while (batch->status == INQ_OK && batch->started - batch->delivered == batch->slot_count)
        monitor_wait(batch->monitor);
    bool goes_on = batch->status == INQ_OK;
    monitor_leave(batch->monitor);
    return goes_on;
}

/* NULL at the end. Deliveries go on meanwhile, as a step can wait for a pipe, or unpack a file. */
static struct slot *take_step(struct batch *batch) {
    monitor_enter(batch->walking);
    struct slot *slot = &batch->slots[batch->started % batch->slot_count];
    batch->walked = batch->walked || !wait_for_slot(batch) ||
                    (!batch->has_first_step && !input_walk_next(&batch->walk, &slot->arena, &slot->step));
    batch->has_first_step = false;
    batch->started += !batch->walked;
    slot = batch->walked ? NULL : slot;
    monitor_leave(batch->walking);
    return slot;
}

static void work(void *shared) {
    struct batch *batch = shared;
    for (struct slot *slot; (slot = take_step(batch)) != NULL;) {
        if (!batch->context->cancelled)
            analyze_step(batch, slot);
        monitor_enter(batch->monitor);
        slot->done = true;
        deliver_ready(batch);
        monitor_leave(batch->monitor);
    }
}

/* Two dumps are never one failure. Without other records, none need be kept in memory for those that follow. */
static bool names_only_dumps(struct input_walk walk) {
    static const char *const extensions[] = {".dmp", ".mdmp", ".hdmp", ".sym", ".pdb", ".dll", ".exe", NULL};
    bool has_others = walk.given || walk.searches_this_pc;
    walk.searches_archives = false;
    walk.given = NULL;
    for (bool goes_on = true; goes_on && !has_others;) {
        struct arena arena = {0};
        struct walk_step step;
        goes_on = input_walk_next(&walk, &arena, &step);
        has_others =
            goes_on && step.kind != WALK_FOLDER_END && !ascii_matches_any(path_extension(step.path), extensions);
        arena_deinit(&arena);
    }
    input_walk_deinit(&walk);
    return !has_others;
}

/* The first step shows whether a lone input is a file, which needs no threads. */
static void run(struct batch *batch, size_t jobs) {
    size_t named = batch->walk.given ? batch->walk.given->archive.members.count : batch->walk.path_count;
    bool is_only_path = named == 1 && !batch->walk.searches_this_pc;
    batch->window.is_open = !batch->job->analyze || names_only_dumps(batch->walk);
    batch->has_first_step = input_walk_next(&batch->walk, &batch->slots->arena, &batch->slots->step);
    batch->alone = is_only_path && batch->slots->step.kind != WALK_FOUND_FILE;
    batch->window.is_open |= batch->alone;
    batch->next_progress = clock_milliseconds() + QUIET_MILLISECONDS;
    thread_run_workers(batch->alone ? 1 : jobs, work, batch);
    if (batch->status == INQ_OK)
        batch->status = window_flush(&batch->window);
    if (batch->showed_progress)
        (void)batch->context->grouping.tell(batch->context->grouping.user, NULL, batch->gathered, 0);
}

static bool are_valid(struct batch_inputs inputs) {
    for (size_t i = 0; i < inputs.count; i++) {
        const inq_input *file = inputs.files ? &inputs.files[i] : NULL;
        if (file ? !file->name || (!file->bytes && file->size) : !inputs.paths || !inputs.paths[i])
            return false;
    }
    return true;
}

/* NULL without memory. */
static struct bundle *bundle_of(const inq_input *files, size_t count) {
    struct bundle *bundle = bundle_of_files();
    for (size_t i = 0; bundle && i < count; i++)
        bundle_add_file(bundle, files[i].name, slice_make(files[i].bytes, files[i].size));
    if (!bundle || !bundle->arena.failed)
        return bundle;
    bundle_release(bundle);
    return NULL;
}

inq_status batch_run(inq_context *context, const struct batch_job *job, struct batch_inputs inputs, result_fn take,
                     void *user) {
    if (!context || !are_valid(inputs))
        return INQ_BAD_ARGUMENT;
    struct bundle *given = NULL;
    if (inputs.files && inputs.count && !(given = bundle_of(inputs.files, inputs.count)))
        return INQ_NO_MEMORY;
    struct batch batch = {.context = context, .job = job, .user = user, .window = {context, take, user, .size = 0}};
    batch.walk = (struct input_walk){.paths = inputs.paths,
                                     .path_count = given ? 0 : inputs.count,
                                     .given = given,
                                     .wanted = job->wanted,
                                     .searches_archives = job->analyze != NULL,
                                     .is_taken_whole = analyze_has_check,
                                     .searches_this_pc = job->analyze && context_setting(context, "this-pc"),
                                     .finds_saved = job->take_saved != NULL,
                                     .joins_saved = job->take_saved && !context->examining.tell};
    size_t jobs = thread_job_count(context->jobs);
    batch.slot_count = jobs * REPORTS_WAITING_PER_JOB;
    batch.slots = calloc(batch.slot_count, sizeof *batch.slots);
    batch.monitor = monitor_create();
    batch.walking = monitor_create();
    if (batch.slots && batch.monitor && batch.walking)
        run(&batch, jobs);
    else
        batch.status = INQ_NO_MEMORY;
    for (size_t i = 0; batch.slots && i < batch.slot_count; i++)
        clear(&batch.slots[i]);
    free(batch.slots);
    monitor_destroy(batch.monitor);
    monitor_destroy(batch.walking);
    input_walk_deinit(&batch.walk);
    window_deinit(&batch.window);
    return batch.status;
}

struct receiver {
    inq_report_fn receive;
    void *user;
};

static inq_status hand_over(void *user, struct result *result) {
    const struct receiver *receiver = user;
    inq_status status = result_make_report(result);
    return status == INQ_OK && receiver->receive(receiver->user, result->report, result->is_alone) ? INQ_STOPPED
                                                                                                   : status;
}

inq_status batch_report_inputs(inq_context *context, const struct batch_job *job, struct batch_inputs inputs,
                               inq_report_fn receive, void *user) {
    return receive ? batch_run(context, job, inputs, hand_over, &(struct receiver){receive, user}) : INQ_BAD_ARGUMENT;
}

inq_status batch_report(inq_context *context, const struct batch_job *job, const char *const *paths, size_t count,
                        inq_report_fn receive, void *user) {
    return batch_report_inputs(context, job, (struct batch_inputs){paths, NULL, count}, receive, user);
}
