/* A thread that waits for a critical section has its address in a register, or on the stack among the system's frames.
 * The section itself says who owns it. */
#include "enrich/steps.h"

#include "base/cursor.h"
#include "enrich/waits.h"

enum {
    STACK_SEARCHED = 0x400,
    MOST_LOCKS = 256,
    PEB32_LOADER_LOCK = 0xA0,
    PEB64_LOADER_LOCK = 0x110,
};

struct section {
    uint64_t address;
    uint64_t owner;
    uint64_t waiter_count;
};

/* RTL_CRITICAL_SECTION, if it is held by another thread and has waiters. */
static bool read_contended(const struct incident *incident, uint64_t address, uint64_t waiter,
                           struct section *section) {
    unsigned size = arch_pointer_size(incident->arch);
    struct cursor cursor = cursor_at(memory_view(&incident->memory, address), 0);
    uint64_t debug_info = cursor_pointer(&cursor, size);
    uint32_t lock_count = cursor_u32(&cursor);
    uint32_t recursion_count = cursor_u32(&cursor);
    uint64_t owner = cursor_pointer(&cursor, size);
    if (cursor.failed || address % 4 || !waits_may_be_owner(owner, recursion_count, waiter))
        return false;
    if (debug_info && debug_info != arch_address(incident->arch, UINT64_MAX) &&
        (debug_info < NULL_REGION || debug_info % 4))
        return false;
    /* Since Server 2003 the count is negative: bit 0 is clear while held, and the bits from 2 up count waiters down.
     * Before, and in Wine, it is the number of entries, the owner's included, less one. */
    bool modern = lock_count >> 31;
    uint64_t waiters = modern ? ~lock_count >> 2 : (uint64_t)lock_count + 1 - recursion_count;
    *section = (struct section){address, owner, waiters};
    return !(modern && (lock_count & 1)) && waiters >= 1 && waiters <= incident->threads.count;
}

static bool find_in_registers(const struct incident *incident, const struct thread *thread, size_t depth,
                              struct section *section) {
    for (size_t i = 0; i < depth; i++) {
        const struct registers *registers = thread->stack.frames.items[i].registers;
        for (unsigned number = 0; registers && number < REGISTER_PC; number++)
            if (read_contended(incident, registers_get(registers, number).value, thread->id.value, section))
                return true;
    }
    return false;
}

/* The system's frames keep the section's address, as an argument or a saved register.
 *
 *     ntdll!NtWaitForAlertByThreadId
 *     ntdll!RtlpWaitOnCriticalSection   [0x7ff6a0c0] -> {lock count -6, recursion 1, owner 0x1a2c}
 *     app!save                          its locals are not searched: they may point to any lock */
static bool find_on_stack(const struct incident *incident, const struct thread *thread, size_t depth,
                          struct section *section) {
    unsigned size = arch_pointer_size(incident->arch);
    const struct frame *frames = thread->stack.frames.items;
    uint64_t start = frames[0].registers ? registers_sp(frames[0].registers).value : 0;
    uint64_t length = STACK_SEARCHED;
    /* On x86 the argument lies just inside the caller's frame. */
    if (depth < thread->stack.frames.count && frames[depth].registers)
        length = registers_sp(frames[depth].registers).value - start + 2 * (uint64_t)size;
    struct slice words =
        slice_part(memory_view(&incident->memory, start), 0, length < STACK_SEARCHED ? length : STACK_SEARCHED);
    for (struct cursor cursor = cursor_at(words, 0); cursor_left(&cursor) >= size;)
        if (read_contended(incident, cursor_pointer(&cursor, size), thread->id.value, section))
            return true;
    return false;
}

static struct optional loader_lock_address(const struct incident *incident, const struct thread *thread) {
    unsigned size = arch_pointer_size(incident->arch);
    struct optional peb =
        memory_number(&incident->memory, thread->teb.value + (uint64_t)TEB_PEB_IN_POINTERS * size, size);
    if (!thread->teb.known || !peb.known)
        return (struct optional){0};
    return memory_number(&incident->memory, peb.value + (size == 4 ? PEB32_LOADER_LOCK : PEB64_LOADER_LOCK), size);
}

static void add_waiter(struct enrichment *enrichment, const struct thread *thread, struct section section,
                       role_set roles) {
    struct incident *incident = enrichment->incident;
    struct lock *lock = NULL;
    for (size_t i = 0; i < incident->locks.count; i++)
        if (incident->locks.items[i].address.value == section.address)
            lock = &incident->locks.items[i];
    if (!lock && incident->locks.count < MOST_LOCKS)
        lock = ARRAY_PUSH(enrichment->arena, &incident->locks);
    if (!lock)
        return;
    const struct module *home = incident_module_at(incident, section.address);
    struct optional loader_lock = loader_lock_address(incident, thread);
    lock->address = optional_of(section.address);
    lock->owner = optional_of(section.owner);
    lock->waiter_count = optional_of(section.waiter_count);
    lock->is_loader_lock |=
        loader_lock.value ? loader_lock.value == section.address
                          : module_is_messenger(home) && (roles & (ROLE_LOADER_WAIT | ROLE_LOADER | ROLE_THREAD_INIT));
    if (home)
        lock->name = arena_printf(enrichment->arena, "%s+0x%llx", home->name,
                                  (unsigned long long)(section.address - home->base.value));
    ARRAY_APPEND(enrichment->arena, &lock->waiters, thread->id.value);
}

/* Names must show a wait for a lock. Without them, being in the system is all that can be asked. */
static bool may_wait_for_lock(const struct stack *stack, size_t depth, role_set roles) {
    if (roles & (ROLE_LOCK_WAIT | ROLE_LOADER_WAIT))
        return true;
    size_t named = 0;
    for (size_t i = 1; i < depth; i++)
        named += stack->frames.items[i].function && !stack->frames.items[i].doubtful;
    return depth && !(roles & ROLE_IDLE) && (depth == 1 || named < depth - 1);
}

/* Other data can look like a section, but seldom names a live thread. Without that, or names that show the wait, it
 * must not be a part of the waiter's own stack. */
static bool is_believed(const struct incident *incident, const struct thread *waiter, struct section section,
                        role_set roles) {
    return (roles & (ROLE_LOCK_WAIT | ROLE_LOADER_WAIT)) || incident_find_thread(incident, section.owner) ||
           section.address - waiter->stack_start >= waiter->stack_size;
}

void enrich_locks(struct enrichment *enrichment) {
    struct incident *incident = enrichment->incident;
    if (!incident->from_dump || incident->os != OS_WINDOWS || incident->kind == INCIDENT_CRASH)
        return;
    for (size_t i = 0; i < incident->threads.count; i++) {
        const struct thread *thread = &incident->threads.items[i];
        size_t depth = stack_first_caller(&thread->stack);
        role_set roles = stack_roles(&thread->stack, 0, depth);
        struct section section;
        if (!may_wait_for_lock(&thread->stack, depth, roles))
            continue;
        /* Registers further out belong to the caller, and may point to a lock that it merely knows of. */
        if ((find_on_stack(incident, thread, depth, &section) ||
             find_in_registers(incident, thread, depth, &section)) &&
            is_believed(incident, thread, section, roles))
            add_waiter(enrichment, thread, section, roles);
    }
    /* More waiters than the lock counts means that some only have its address left over, and there is no telling which.
     */
    for (size_t i = 0; i < incident->locks.count; i++)
        if (incident->locks.items[i].waiters.count > incident->locks.items[i].waiter_count.value)
            incident->locks.items[i].waiters.count = 0;
}
