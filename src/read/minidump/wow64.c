/* A 32-bit thread that is inside the system runs 64-bit code. Its 32-bit registers wait in a block that its TEB leads
 * to, and its 32-bit stack is not the one that the thread list describes. */
#include "read/minidump/streams.h"

#include "model/context.h"

enum {
    TEB64_TLS_SLOT_1 = 0x1488,
    CPU_AREA_HEADER_SIZE = 4,
    TEB32_STACK_BASE = 4,
    TEB32_SELF = 0x18,
};

static bool read_saved_registers(const struct incident *incident, const struct thread *thread,
                                 struct registers *registers) {
    struct optional area = memory_number(&incident->memory, thread->teb.value + TEB64_TLS_SLOT_1, 8);
    uint8_t bytes[CONTEXT_X86_SIZE];
    struct slice context =
        slice_make(bytes, memory_read(&incident->memory, area.value + CPU_AREA_HEADER_SIZE, bytes, sizeof bytes));
    return thread->teb.known && area.value && context_arch(context) == ARCH_X86 &&
           context_read(ARCH_X86, context, registers) && registers_sp(registers).value;
}

static void describe_32_bit_stack(const struct incident *incident, struct thread *thread) {
    uint64_t pointer = registers_sp(&thread->registers).value;
    uint64_t teb = thread->teb.value + TEB32_DISTANCE;
    thread->teb = (struct optional){teb, optional_is(memory_number(&incident->memory, teb + TEB32_SELF, 4), teb)};
    if (pointer - thread->stack_start < thread->stack_size)
        return;
    uint64_t base = memory_number(&incident->memory, teb + TEB32_STACK_BASE, 4).value;
    thread->stack_start = pointer;
    thread->stack_size = thread->teb.known && base > pointer ? base - pointer : 0;
}

/* A native program uses TLS slot 1 as it likes, but never for a 32-bit context inside a module. */
static bool runs_32_bit_code(const struct incident *incident) {
    struct registers saved;
    for (size_t i = 0; i < incident->threads.count; i++) {
        const struct thread *thread = &incident->threads.items[i];
        if (thread->registers.arch == ARCH_X86 ||
            (read_saved_registers(incident, thread, &saved) && incident_module_at(incident, saved.values[REGISTER_PC])))
            return true;
    }
    return incident->exception.registers.arch == ARCH_X86;
}

/* Where the system passed a 32-bit exception on to a debugger, the recorded context is that of the 64-bit messenger. */
static void move_exception(struct incident *incident) {
    struct exception *exception = &incident->exception;
    const struct thread *thread = incident_find_thread(incident, incident->thread.value);
    bool native_fault = exception->address.value > UINT32_MAX;
    if (!incident->has_exception || exception->registers.arch == ARCH_X86 || native_fault || !thread ||
        thread->registers.arch != ARCH_X86)
        return;
    exception->registers = thread->registers;
}

void dump_enter_wow64(struct dump_reading *reading) {
    struct incident *incident = reading->incident;
    if (incident->os != OS_WINDOWS || arch_pointer_size(incident->arch) == 4)
        return;
    const struct module *program = incident_main_module(incident);
    if (program && program->base.value > UINT32_MAX)
        return;
    incident->wow64 = runs_32_bit_code(incident) || incident_find_module(incident, "wow64.dll");
    size_t hidden = 0;
    for (size_t i = 0; incident->wow64 && i < incident->threads.count; i++) {
        struct thread *thread = &incident->threads.items[i];
        struct registers saved;
        if (thread->registers.arch != ARCH_X86 && read_saved_registers(incident, thread, &saved))
            thread->registers = saved;
        if (thread->registers.arch == ARCH_X86)
            describe_32_bit_stack(incident, thread);
        else
            hidden++;
    }
    if (!incident->wow64)
        return;
    incident->arch = ARCH_X86;
    move_exception(incident);
    if (hidden)
        evidence_note(reading->evidence, "wow64-stacks-missing",
                      "A 64-bit tool made this dump of a 32-bit program, and left out the 32-bit side of %zu of its "
                      "threads. Take a full dump, or use a 32-bit tool such as ProcDump.",
                      hidden);
}
