/* Who holds a resource up, where the resource itself is not among the locks that were read. */
#include "enrich/waits.h"

#include "flow/held.h"

enum {
    MTX32_OWNER = 0x28, /* in the mutex of Microsoft's C++ library, since 2015. A count follows */
    MTX64_OWNER = 0x48,
};

static void read_mutex_owner(const struct incident *incident, struct wait *wait) {
    uint64_t field = wait->resource.address.value + (incident->arch == ARCH_X86 ? MTX32_OWNER : MTX64_OWNER);
    uint64_t owner = memory_number(&incident->memory, field, 4).value;
    uint64_t count = memory_number(&incident->memory, field + 4, 4).value;
    if (waits_may_be_owner(owner, count, wait->thread.value))
        wait->resource.owner = optional_of(owner);
}

static void read_window_owner(const struct incident *incident, struct resource *resource) {
    for (size_t i = 0; i < incident->watch.windows.count; i++) {
        const struct watch_window *window = &incident->watch.windows.items[i];
        if (window->handle != resource->address.value)
            continue;
        resource->owner = optional_of(window->thread);
        if (!optional_is(incident->process_id, window->process))
            resource->process = optional_of(window->process);
    }
}

static bool has_own_code(const struct thread *thread) {
    return stack_own_code(&thread->stack) < thread->stack.frames.count && !thread->wrote_dump;
}

/* A thread that is joined runs the program's code, and there may be only one other that does. */
static void deduce_joined(const struct incident *incident, struct wait *wait) {
    const struct thread *only = NULL;
    for (size_t i = 0; incident->has_all_threads && i < incident->threads.count; i++) {
        const struct thread *thread = &incident->threads.items[i];
        if (thread->wait == wait || (!has_own_code(thread) && !(waits_top_roles(&thread->stack) & ROLE_THREAD_INIT)))
            continue;
        if (only)
            return;
        only = thread;
    }
    if (only && only != incident->threads.items) {
        wait->resource.owner = only->id;
        wait->resource.is_deduced = true;
    }
}

static bool runs_interpreter(const struct frame *frame, const struct module *interpreter) {
    return frame->runtime == RUNTIME_PYTHON || (interpreter && frame->module == interpreter);
}

/* The interpreter lets go of its lock before it waits. Native code that it calls keeps it, unless told not to. So of
 * the threads that are in the interpreter, the owner is the one that neither wants the lock nor waits through it. */
static void deduce_interpreter(const struct incident *incident, struct wait *wait) {
    for (size_t i = 0; i < incident->locks.count; i++)
        if (incident->locks.items[i].kind == RESOURCE_GIL)
            wait->resource.owner = incident->locks.items[i].owner;
    if (wait->resource.owner.known) {
        wait->resource.owner.known = wait->resource.owner.value != wait->thread.value;
        return;
    }
    const struct module *interpreter = NULL;
    for (size_t i = 0; i < wait->stack->frames.count && !interpreter; i++) {
        const struct wait_function *function = knowledge_wait_function(wait->stack->frames.items[i].function);
        interpreter = function && function->kind == RESOURCE_GIL ? wait->stack->frames.items[i].module : NULL;
    }
    const struct thread *only = NULL;
    for (size_t i = 0; i < incident->threads.count; i++) {
        const struct thread *thread = &incident->threads.items[i];
        const struct stack *stack = &thread->stack;
        size_t first = 0;
        while (first < stack->frames.count && !runs_interpreter(&stack->frames.items[first], interpreter))
            first++;
        if (first == stack->frames.count ||
            (thread->wait && (thread->wait->resource.kind == RESOURCE_GIL || first <= stack_first_caller(stack))))
            continue;
        if (only)
            return;
        only = thread;
    }
    if (only) {
        wait->resource.owner = only->id;
        wait->resource.is_deduced = true;
    }
}

static bool is_sought(const struct wait *wait) {
    enum resource_kind kind = wait ? wait->resource.kind : RESOURCE_OBJECT;
    return (kind == RESOURCE_SRW_LOCK || kind == RESOURCE_MUTEX || kind == RESOURCE_KERNEL_MUTEX) &&
           wait->resource.address.known && !wait->resource.process.known;
}

/* A wait for a condition gives up a lock. If it is not known which, it may be any. */
static const struct held_lock *find_held(const struct thread *thread, const struct wait_call *call,
                                         const struct held_locks *held, const struct resource *wanted) {
    if (thread->wait && thread->wait->resource.kind == RESOURCE_CONDITION &&
        (!call->freed.known || call->freed.value == wanted->address.value))
        return NULL;
    for (size_t i = held->list.count; i-- > 0;) {
        const struct held_lock *lock = &held->list.items[i];
        if (lock->address == wanted->address.value &&
            (lock->kind == RESOURCE_OBJECT) == (wanted->kind == RESOURCE_KERNEL_MUTEX))
            return lock;
    }
    return NULL;
}

/* The line of the program's own code, where the call lies in library code that was inlined there. */
static struct frame place_of(struct enrichment *enrichment, uint64_t address) {
    struct frame frame = {.address = optional_of(address)};
    struct stack named = {0};
    incident_place_frame(enrichment->incident, &frame);
    process_append_frame(enrichment->process, &named, &frame, false);
    knowledge_give_roles(&named);
    size_t own = stack_own_code(&named);
    return own < named.frames.count ? named.frames.items[own] : (struct frame){0};
}

/* A variable that holds a handle is taken to keep it: it is pointers that move from one object to the next. */
static bool is_behind_shared_pointer(struct process *process, const struct thread *thread,
                                     const struct held_lock *lock) {
    for (size_t i = 0; i + (lock->kind == RESOURCE_OBJECT) < lock->rereads.count; i++) {
        uint64_t address = lock->rereads.addresses[i];
        if (address - thread->stack_start >= thread->stack_size && !process_is_constant(process, address))
            return true;
    }
    return false;
}

/* Two threads cannot both hold a lock, unless for reading. Of readers, one that waits for a lock matters most. */
static void deduce_holder(struct enrichment *enrichment, const struct wait_call *calls, const struct held_locks *held,
                          size_t count, struct wait *wait) {
    struct resource *resource = &wait->resource;
    const struct thread *holder = NULL;
    const struct held_lock *taken = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct thread *thread = &enrichment->incident->threads.items[i];
        const struct held_lock *lock = find_held(thread, &calls[i], &held[i], resource);
        if (!lock || (resource->owner.known && thread->id.value != resource->owner.value) ||
            (thread->wait == wait && resource->kind == RESOURCE_KERNEL_MUTEX))
            continue;
        if (taken && !(taken->is_shared && lock->is_shared))
            return;
        if (!holder || thread->wait == wait ||
            (holder->wait != wait && thread->wait && resource_is_lock(thread->wait->resource.kind))) {
            holder = thread;
            taken = lock;
        }
    }
    if (!holder)
        return;
    resource->is_deduced = !resource->owner.known;
    resource->trusts_pointer = resource->is_deduced && is_behind_shared_pointer(enrichment->process, holder, taken);
    resource->owner = holder->id;
    resource->taken_at = place_of(enrichment, taken->taken_at);
}

static void deduce_holders(struct enrichment *enrichment, const struct wait_call *calls) {
    const struct incident *incident = enrichment->incident;
    size_t count = incident->threads.count;
    bool is_needed = false;
    for (size_t i = 0; i < count; i++)
        is_needed |= is_sought(incident->threads.items[i].wait);
    struct held_locks *held = is_needed ? arena_alloc_array(enrichment->arena, count, sizeof *held) : NULL;
    if (!held)
        return;
    struct held_search search;
    held_search_start(&search, enrichment->process);
    for (size_t i = 0, studied = 0; i < count && studied < WAITS_MOST_STUDIED; i++) {
        const struct stack *stack = &incident->threads.items[i].stack;
        size_t own = stack_own_code(stack);
        if (own < stack->frames.count)
            held[i] = held_locks_of(&search, stack, own);
        studied += own < stack->frames.count;
    }
    for (size_t i = 0, sought = 0; i < count && sought < WAITS_MOST_STUDIED; i++)
        if (is_sought(incident->threads.items[i].wait) && ++sought)
            deduce_holder(enrichment, calls, held, count, incident->threads.items[i].wait);
    held_search_deinit(&search);
}

void wait_find_owners(struct enrichment *enrichment, const struct wait_call *calls) {
    const struct incident *incident = enrichment->incident;
    for (size_t i = 0, studied = 0; i < incident->threads.count && studied < WAITS_MOST_STUDIED; i++) {
        struct wait *wait = incident->threads.items[i].wait;
        if (!wait || wait->resource.owner.known || wait->resource.process.known)
            continue;
        if (calls[i].records_owner && wait->resource.address.known)
            read_mutex_owner(incident, wait);
        else if (wait->resource.kind == RESOURCE_MESSAGE && wait->resource.address.known)
            read_window_owner(incident, &wait->resource);
        else if (wait->resource.kind == RESOURCE_THREAD)
            deduce_joined(incident, wait);
        else if (wait->resource.kind == RESOURCE_GIL)
            deduce_interpreter(incident, wait);
        else
            continue;
        studied++;
    }
    deduce_holders(enrichment, calls);
}
