/* Which exceptions and exits are failures, and which moment's snapshot shows each. */
#include "tools/run/watched.h"

#include "model/failure.h"

enum {
    MOST_PROVISIONAL = 4, /* of each sort: some runtimes fault thousands of times, on purpose */
};

static const uint32_t status_control_c_exit = 0xC000013A;

static enum failure failure_of_code(uint32_t code) {
    return failure_of(OS_WINDOWS, &(struct exception){.code = optional_of(code)});
}

static void drop_provisional(struct watched *watched) {
    snapshot_destroy(watched->provisional);
    watched->provisional = NULL;
    watched->aside_since = 0;
}

static struct snapshot *take_provisional(struct watched *watched) {
    struct snapshot *snapshot = watched->provisional;
    watched->provisional = NULL;
    return snapshot;
}

static bool holds_overflow(const struct watched *watched) {
    return watched->provisional && failure_of_code(watched->provisional->exception.code) == FAILURE_STACK_OVERFLOW;
}

/* Whether the exception comes from the handlers of an overflow, which have used up what was left of the stack. No
 * thread survives that, whatever exit code follows. */
static bool follows_overflow(const struct watched *watched, const struct debug_event *event) {
    if (!holds_overflow(watched) || watched->provisional->exception_thread != event->thread_id ||
        failure_of_code(event->exception.code) != FAILURE_BAD_ACCESS)
        return false;
    struct registers now = debuggee_registers(watched->process, debuggee_thread(watched->process, event->thread_id));
    for (size_t i = 0; i < watched->provisional->threads.count; i++)
        if (watched->provisional->threads.items[i].id == event->thread_id)
            return registers_sp(&now).value <= registers_sp(&watched->provisional->threads.items[i].registers).value;
    return false;
}

/* An overflow may leave no room for a second chance. The heap ends a process from its own handler, the loader catches
 * a fault in DllMain, and some programs catch theirs only to exit with its code. Faults in compiled-at-run-time code,
 * which are a runtime's null checks, must not use up the snapshots of those in native code. */
static void hold_provisional(struct watcher *watcher, struct watched *watched, const struct debug_event *event) {
    enum failure failure = failure_of_code(event->exception.code);
    bool is_grave = failure == FAILURE_STACK_OVERFLOW || failure == FAILURE_HEAP_CORRUPTION;
    if (watched->failed || (!is_grave && !failure_is_hardware(failure)))
        return;
    drop_provisional(watched);
    bool in_image = debuggee_image_at(watched->process, event->exception.address) != NULL;
    unsigned *taken = is_grave ? &watched->provisional_grave_ones : &watched->provisional_faults[in_image];
    if (*taken < MOST_PROVISIONAL) {
        ++*taken;
        watched->provisional = watched_snapshot(watcher, watched, event, WATCH_CRASHED);
    }
}

/* The fault that the thread's filter has declined, or in whose handling it has failed again. NULL if there is none. */
static struct snapshot *take_unrepaired(struct watcher *watcher, struct watched *watched,
                                        const struct debug_event *event) {
    const struct snapshot *held = watched->filtering.held;
    if (!held || held->exception_thread != event->thread_id)
        return NULL;
    if (held->exception.address != event->exception.address)
        watched_review_filter(watcher, watched);
    return watched_take_held(watched);
}

/* The process is ended here, with the code that the system would give it, so that no crash dialog waits for a click. A
 * load failure is taken up at that exit. */
static void take_crash(struct watcher *watcher, struct watched *watched, const struct debug_event *event) {
    struct debuggee *process = watched->process;
    uint32_t code = debuggee_exception_code(&event->exception);
    if (!watched->failed && !debuggee_is_load_refusal(process, &event->exception)) {
        drop_provisional(watched);
        struct snapshot *snapshot = take_unrepaired(watcher, watched, event);
        if (snapshot)
            code = snapshot->exception.code;
        watched_keep(watcher, snapshot ? snapshot : watched_snapshot(watcher, watched, event, WATCH_CRASHED), process);
        watched->failed = true;
    }
    process->debugger->terminate(process->handle, code);
}

bool watched_take_exception(struct watcher *watcher, struct watched *watched, const struct debug_event *event) {
    struct debuggee *process = watched->process;
    if (watched_take_load_trap(watcher, watched, event) || watched_take_exit_trap(watcher, watched, event) ||
        watched_take_filter_trap(watcher, watched, event))
        return true;
    if (debuggee_take_notice(process, event)) {
        if (debuggee_exception_code(&event->exception) == STATUS_BREAKPOINT)
            watched_trap_loads(watched);
        return true;
    }
    /* Without a debugger or tracing it would never have been raised. */
    bool is_warning = debuggee_is_handle_warning(process, &event->exception);
    if (watcher->finishing)
        return is_warning;
    if (watched_defer_fault(watched, event))
        return true;
    if (follows_overflow(watched, event)) {
        watched_keep(watcher, take_provisional(watched), process);
        watched->failed = true;
    }
    if (!event->exception.first_chance) {
        journal_retract(&process->journal, event->thread_id, debuggee_exception_code(&event->exception));
        if (watched_plan_aside(watcher, watched, event))
            return true;
        take_crash(watcher, watched, event);
        return false;
    }
    if (is_warning && watched->tracing == WATCH_TRACING_ON && !watched->misused_handle) {
        watched->misused_handle = true;
        watched_keep(watcher, watched_snapshot(watcher, watched, event, WATCH_CRASHED), process);
    }
    watched_review_filter(watcher, watched);
    hold_provisional(watcher, watched, event);
    if (is_warning)
        return true;
    watched_trap_filter(watched, event);
    if (failure_of_code(event->exception.code) != FAILURE_NOTICE)
        debuggee_note_exception(process, event);
    return false;
}

/* A parent often passes on the bad news of its child. */
static bool repeats_earlier_failure(const struct watcher *watcher, uint32_t exit_code) {
    for (size_t i = 0; i < watcher->failures.count; i++) {
        const struct snapshot *earlier = watcher->failures.items[i].snapshot;
        if (!watch_exit_is_fatal(exit_code) || optional_is(earlier->watch.exit_code, exit_code) ||
            (earlier->has_exception && earlier->exception.code == exit_code))
            return true;
    }
    return false;
}

static bool provisional_explains(const struct watched *watched, uint32_t exit_code) {
    if (!watched->provisional)
        return false;
    return watched->provisional->exception.code == exit_code ||
           optional_is(watched->provisional->watch.exit_code, exit_code) ||
           (holds_overflow(watched) && failure_of_code(exit_code) == FAILURE_BAD_ACCESS);
}

struct snapshot *watched_fault_behind(const struct watched *watched, uint32_t exit_code) {
    if (exit_code && watched->filtering.held)
        return watched->filtering.held;
    return provisional_explains(watched, exit_code) ? watched->provisional : NULL;
}

/* A child's ordinary exit code is its parent's business, unless the child aborted. */
static void take_bad_exit(struct watcher *watcher, struct watched *watched, uint32_t code) {
    bool counts = watched->process->id == watcher->root_id || watch_exit_is_fatal(code);
    if ((!counts && code != WATCH_EXIT_OF_ABORT) || repeats_earlier_failure(watcher, code))
        return;
    struct snapshot *snapshot = watched_exit_snapshot(watcher, watched, code);
    if (counts || (snapshot && watcher->options.shows_failure(watcher->options.user, snapshot)))
        watched_keep(watcher, snapshot, watched->process);
    else
        snapshot_destroy(snapshot);
}

void watched_take_exit(struct watcher *watcher, struct watched *watched, const struct debug_event *event) {
    uint32_t code = event->exit_code;
    bool is_root = event->process_id == watcher->root_id;
    /* Ctrl-C reaches the program too, and its handler may choose any code. */
    bool interrupted =
        code == status_control_c_exit || (!watcher->attached && watcher->options.should_stop(watcher->options.user));
    if (watcher->finishing)
        return;
    watcher->root_failed |= is_root && code && !interrupted;
    watcher->interrupted |= is_root && interrupted;
    if (watched->failed)
        return;
    watched_review_filter(watcher, watched);
    struct snapshot *snapshot = watched_fault_behind(watched, code);
    if (snapshot) {
        snapshot->watch.exit_code = optional_of(code);
        watched_keep(watcher, snapshot == watched->provisional ? take_provisional(watched) : watched_take_held(watched),
                     watched->process);
    } else if (!code || interrupted) {
        if (is_root && !watcher->last_snapshot)
            watcher->last_snapshot = watched_exit_snapshot(watcher, watched, code);
    } else {
        take_bad_exit(watcher, watched, code);
    }
}
