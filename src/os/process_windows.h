/* The half of `struct debugger` that needs no state. Only *_windows.c files include this. */
#ifndef OS_PROCESS_WINDOWS_H
#define OS_PROCESS_WINDOWS_H

#include "os/debugger.h"

#include <windows.h>

typedef void (*process_any_fn)(void);

/* A function of a system DLL that is loaded already, or NULL where this Windows lacks it. */
process_any_fn process_system_function(const wchar_t *dll, const char *name);

bool process_is_under_wine(void);

static inline void *process_pointer_to(uint64_t address) {
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): it is another process's */
}

/* Sets the event's `is_32_bit`, `is_arm` and `on_arm`. */
void process_describe_machine(HANDLE process, struct debug_event *event);

/* Fills in the calls about the system, processes and threads. */
void process_fill_calls(struct debugger *debugger);

/* objects_windows.c */
void process_list_objects(void *process, bool with_windows, struct arena *arena, struct debug_objects *objects);
void process_ask_wait(uint32_t thread_id, struct arena *arena, struct debug_objects *objects);

/* listener_windows.c: hears a program's standard output and error, and passes them on. `streams` holds inheritable
 * copies of ours, which may be replaced. NULL without memory, which the other two accept. */
struct listener *listener_start(HANDLE streams[2]);
struct debug_output listener_hear(struct listener *listener, struct arena *arena);
void listener_stop(struct listener *listener);

/* page_heap_windows.c: the first returns a Win32 error, and in `result` what the second needs. That accepts NULL. */
struct page_heap_undo;
DWORD page_heap_turn_on(const char *program_name, struct page_heap_undo **result);
void page_heap_restore(struct page_heap_undo *undo);

#endif
