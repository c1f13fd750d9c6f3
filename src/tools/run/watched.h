/* What the watcher's files share. */
#ifndef TOOLS_RUN_WATCHED_H
#define TOOLS_RUN_WATCHED_H

#include "tools/run/trap.h"
#include "tools/run/watcher.h"

struct thread_sample {
    uint32_t id;
    uint64_t cpu_ms;
    struct registers registers;

    /* While it computes. */
    ARRAY(uint64_t) instructions;
    uint64_t highest_sp;
    uint64_t stack_start;
    uint8_t *stack; /* as it first was, with zeroes where it has changed since */
    size_t stack_size;
};

enum loader_call {
    CALL_LOAD,
    CALL_SET_DIRECTORY,
    CALL_ADD_DIRECTORY,
    CALL_SET_DEFAULT,
    LOADER_CALL_COUNT,
};

enum {
    MOST_DIVERSIONS = 2 * LOADER_CALL_COUNT,
    MOST_PENDING_LOADS = 16,
    MOST_RETURN_TRAPS = 4,
    MOST_FAILED_LOADS = 4,
    MEMORY_SAMPLES = 32,
};

struct pending_load {
    uint32_t thread;
    uint64_t sp;
    uint64_t return_address;
    uint64_t name;   /* the address of its UNICODE_STRING */
    uint64_t search; /* the address of a list of folders, or flags with the lowest bit set */
};

struct failed_request {
    struct arena arena;
    struct load_request request;
    struct watch_failed_load load;
    bool is_checked;
};

struct loading {
    uint64_t functions[LOADER_CALL_COUNT];
    uint64_t decoys[LOADER_CALL_COUNT]; /* breakpoints that the import slots lead to instead */
    struct diversion {
        uint64_t slot;
        enum loader_call call;
    } diversions[MOST_DIVERSIONS];
    size_t diversion_count;
    struct pending_load pending[MOST_PENDING_LOADS];
    size_t pending_count;
    uint64_t return_addresses[MOST_RETURN_TRAPS];
    struct trap return_traps[MOST_RETURN_TRAPS];
    uint32_t steppers[MOST_PENDING_LOADS]; /* threads that take one step without a trap; 0 for none */
    const char *directory;                 /* of SetDllDirectory, or NULL */
    const char *added;
    uint64_t default_flags;
    struct failed_request failed[MOST_FAILED_LOADS]; /* oldest first */
    size_t failed_count;
};

/* A thread's call of the system's filter for unhandled exceptions. */
struct filter_call {
    uint32_t thread; /* 0 for none */
    uint64_t sp;
    uint64_t return_address;
    uint64_t argument;
};

struct filtering {
    uint64_t entry;  /* of UnhandledExceptionFilter; 0 until a trap was set there */
    uint64_t setter; /* SetUnhandledExceptionFilter */
    struct trap trap;
    struct filter_call asker; /* it is finding the program's filter */
    uint64_t filter;          /* 0 until it has */
    struct snapshot *held;    /* of a fault that the program's filter is busy with */
    struct filter_call holder;
    uint64_t held_since;
    struct trap return_trap;  /* at the holder's return address */
    uint64_t last_fault;      /* the holder's latest instruction that came to the filter */
    ARRAY(uint64_t) survived; /* instructions after whose faults a thread went on */
};

struct watched {
    struct debuggee *process;
    enum watch_tracing tracing;
    bool failed;
    bool misused_handle;

    /* Some exceptions end a process without a second chance, so a snapshot is held from the first. */
    struct snapshot *provisional;
    unsigned provisional_faults[2]; /* outside images, and in them */
    unsigned provisional_grave_ones;

    struct filtering filtering;
    struct loading loading;

    bool guards_heap;
    struct watch_memory memory[MEMORY_SAMPLES];
    size_t memory_count;
    uint64_t memory_interval_ms;

    /* The last fault that was left to the program without a debugger. Its snapshot is the provisional one. */
    uint64_t aside_count;
    uint64_t aside_address;
    struct registers aside_registers;
    bool steps_aside; /* once an event is answered at `aside_from` or later */
    uint64_t aside_from;
    uint32_t faulting_thread; /* the last to fault, and when it took over from another */
    uint64_t faulting_since;
    uint64_t aside_since; /* 0 once its snapshot is dropped or judged */

    uint64_t exit_functions[2]; /* each 0 unless a trap was set there */
    struct trap exit_traps[2];
    uint32_t exit_stepper;    /* the thread that takes one step without the second trap */
    struct snapshot *exiting; /* taken there */

    ARRAY(struct thread_sample) samples;
    uint64_t sampled_at; /* 0 if it was not */
    uint64_t interval_ms;
};

/* NULL if no such process runs. */
struct watched *watched_find(const struct watcher *watcher, uint32_t id);

/* Holds a process still until the next event is asked for, or lets it go on. */
void watched_freeze(struct watcher *watcher, const struct watched *watched, bool frozen);

/* watcher_follow, which may also go on after an interruption. */
enum watcher_state watched_follow(struct watcher *watcher, uint64_t milliseconds, bool interruptible);

/* A snapshot with what the watcher knows too. NULL without memory. */
struct snapshot *watched_snapshot(struct watcher *watcher, struct watched *watched, const struct debug_event *exception,
                                  enum watch_ending ending);

/* The same, of a process that runs, and goes on. */
struct snapshot *watched_peek(struct watcher *watcher, struct watched *watched);

/* The same, of an earlier exception of a thread that is still handling it, with the context of that exception. */
struct snapshot *watched_fault_snapshot(struct watcher *watcher, struct watched *watched,
                                        const struct debug_event *exception, struct slice context);

/* With the option `full`, writes a dump that gets a name only if the snapshot is kept. */
void watched_draft_full_dump(struct watcher *watcher, struct snapshot *snapshot, const struct debuggee *standing);

/* Takes the snapshot over as a failure, and writes its dump unless it is of a load failure. `standing` is its process,
 * whose memory goes into a full dump if it is still there. */
void watched_keep(struct watcher *watcher, struct snapshot *snapshot, const struct debuggee *standing);

void watched_write_dump(struct watcher *watcher, struct watcher_failure *failure, const struct debuggee *standing);

/* watched_failure.c: returns whether to swallow the exception. */
bool watched_take_exception(struct watcher *watcher, struct watched *watched, const struct debug_event *event);
void watched_take_exit(struct watcher *watcher, struct watched *watched, const struct debug_event *event);

/* watched_failure.c: the snapshot of the fault that would explain this exit code, or NULL. It stays where it is. */
struct snapshot *watched_fault_behind(const struct watched *watched, uint32_t exit_code);

/* Whether a process merely chose its exit code, and its stack shows no failure. */
bool watched_is_plain_exit(const struct watcher *watcher, const struct snapshot *snapshot);

/* watched_aside.c: the first looks at each second chance, and returns whether to swallow it. The second follows the
 * answer, and returns whether the process is still watched. */
bool watched_plan_aside(struct watcher *watcher, struct watched *watched, const struct debug_event *event);
bool watched_step_aside(struct watcher *watcher, struct watched *watched);

/* Sees each exception first. True if it is to be swallowed, so that it repeats once the debugger has left. */
bool watched_defer_fault(struct watched *watched, const struct debug_event *event);

/* watched_filter.c: whether a filter could mend this exception, and whether the thread may be sent to the program's. */
bool watched_is_repairable(uint32_t code);
bool watched_may_redirect(const struct watched *watched);

/* watched_filter.c: the first looks at each exception that is passed on. The second returns whether the exception was
 * the trap's. */
void watched_trap_filter(struct watched *watched, const struct debug_event *event);
bool watched_take_filter_trap(struct watcher *watcher, struct watched *watched, const struct debug_event *event);

/* watched_filter.c: looks at each event of a thread's end. */
void watched_end_filter(struct watched *watched, const struct debug_event *event);

/* watched_filter.c: the held snapshot becomes the provisional one if its thread has left the filter. The second also
 * keeps it as a failure if the filter has had its time. The third hands it over, or NULL. */
void watched_review_filter(struct watcher *watcher, struct watched *watched);
void watched_time_filter(struct watcher *watcher, struct watched *watched, uint64_t patience_ms);
struct snapshot *watched_take_held(struct watched *watched);

/* watched_exit.c: the first looks at each event of a DLL. The second returns whether the exception was the trap's. */
void watched_trap_exit(const struct watcher *watcher, struct watched *watched, const struct debug_event *event);
bool watched_take_exit_trap(struct watcher *watcher, struct watched *watched, const struct debug_event *event);

/* watched_loads.c: the first follows each of the system's own breakpoints. The second returns whether the exception was
 * a trap's. The third takes the traps out, or puts them back. */
void watched_trap_loads(struct watched *watched);
bool watched_take_load_trap(struct watcher *watcher, struct watched *watched, const struct debug_event *event);
void watched_hide_load_traps(struct watched *watched, bool hidden);

/* watched_loads.c: adds the failed loads to a snapshot, each with its check. */
void watched_copy_loads(struct watcher *watcher, struct watched *watched, struct snapshot *snapshot);
void watched_forget_loads(struct watched *watched);

/* watcher_sample.c: notes how much memory it uses, if that is due. */
void watched_sample_memory(struct watched *watched);

/* watched_exit.c: for the caller to destroy. NULL without memory. */
struct snapshot *watched_exit_snapshot(struct watcher *watcher, struct watched *watched, uint32_t exit_code);

#endif
