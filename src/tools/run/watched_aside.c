/* Where a thread cannot be sent to the program's filter, as watched_filter.c does, the system has skipped that filter
 * by the time of a second chance. So the debugger leaves for a moment, the instruction faults again, and the system
 * does all that it would have done without one. Nothing is written into the process. */
#include "tools/run/watched.h"

#include "model/failure.h"
#include "os/clock.h"

enum {
    GATHERING_MS = 200,
    ABSENCE_MS = 1000, /* time enough to reach the filter on a busy machine, and short, since nothing is seen in it */
};

static bool repeats_when_swallowed(const struct debug_event *event) {
    uint32_t code = debuggee_exception_code(&event->exception);
    return watched_is_repairable(code) &&
           failure_is_hardware(failure_of(OS_WINDOWS, &(struct exception){.code = optional_of(code)}));
}

/* Another thread may have skipped the filter too, and its second chance would end the process once the debugger has
 * left. So where threads fault together, each is sent back to its instruction for a while first. */
bool watched_defer_fault(struct watched *watched, const struct debug_event *event) {
    if (!repeats_when_swallowed(event))
        return false;
    uint64_t now = clock_milliseconds();
    if (watched->faulting_thread && watched->faulting_thread != event->thread_id)
        watched->faulting_since = now;
    watched->faulting_thread = event->thread_id;
    watched->steps_aside &= now <= watched->aside_from + ABSENCE_MS; /* or else that fault did not repeat */
    return watched->steps_aside;
}

/* A slow filter that declines brings the same fault back, with the same registers. */
bool watched_plan_aside(struct watcher *watcher, struct watched *watched, const struct debug_event *event) {
    struct debuggee *process = watched->process;
    struct registers registers = debuggee_registers(process, debuggee_thread(process, event->thread_id));
    if (watched->failed || watched_may_redirect(watched) || !repeats_when_swallowed(event) ||
        (watched->aside_count && event->exception.address == watched->aside_address &&
         memcmp(registers.values, watched->aside_registers.values, sizeof registers.values) == 0))
        return false;
    bool has_company = watched->faulting_since && clock_milliseconds() < watched->faulting_since + ABSENCE_MS;
    snapshot_destroy(watched->provisional);
    watched->provisional = watched_snapshot(watcher, watched, event, WATCH_CRASHED);
    watched->aside_address = event->exception.address;
    watched->aside_registers = registers;
    watched->steps_aside = watched->provisional != NULL;
    if (watched->steps_aside)
        watched_hide_load_traps(watched, true);
    if (watched->steps_aside && !watched->aside_count++)
        watched_draft_full_dump(watcher, watched->provisional, process);
    watched->aside_from = clock_milliseconds() + (has_company ? GATHERING_MS : 0);
    return watched->steps_aside;
}

bool watched_step_aside(struct watcher *watcher, struct watched *watched) {
    watched->steps_aside = watched->provisional && !watched->failed && !watcher->finishing;
    if (!watched->steps_aside || clock_milliseconds() < watched->aside_from)
        return true;
    struct debuggee *process = watched->process;
    struct optional exit_code = {0};
    bool is_root = process->id == watcher->root_id;
    watched->steps_aside = false;
    process->handle = NULL;
    process->threads.count = 0;
    if (watcher->debugger->step_aside(watcher->debugger, process->id, ABSENCE_MS, &exit_code)) {
        watched->aside_since = clock_milliseconds();
        debuggee_note_exception(process, &(struct debug_event){.thread_id = watched->provisional->exception_thread,
                                                               .exception = watched->provisional->exception});
        return true;
    }
    struct snapshot *snapshot = watched->provisional;
    snapshot->watch.exit_code = exit_code;
    if (!optional_is(exit_code, 0)) {
        watched->provisional = NULL;
        watched_keep(watcher, snapshot, NULL);
        watcher->root_failed |= is_root;
    } else if (is_root && !watcher->last_snapshot) {
        watched->provisional = NULL;
        snapshot->has_exception = false;
        snapshot->threads.count = 0;
        snapshot->watch.ending = WATCH_EXITED;
        snapshot->watch.in_filter = true;
        watcher->last_snapshot = snapshot;
    }
    return false;
}
