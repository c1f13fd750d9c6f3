/* The frames of a stack with their code, and what is known of their values. */
#include "flow/trace.h"

enum {
    STEPS = 400000,
    LONGEST_RUN = 12,
    DEEPEST_NESTING = 6,
    X64_REGISTER_ARGUMENTS = 4,
};

void trace_start(struct trace *trace, struct process *process, const struct stack *stack) {
    *trace = (struct trace){.process = process, .stack = stack, .budget = STEPS};
    bool is_x86 = process->incident->arch == ARCH_X86 || process->incident->arch == ARCH_X64;
    for (size_t depth = 0; is_x86 && depth < stack->frames.count && trace->count < TRACE_DEEPEST; depth++) {
        const struct frame *frame = &stack->frames.items[depth];
        if (frame->trust == TRUST_SCAN && trace->count > 1)
            break;
        if (!frame->is_inline && frame->registers) {
            trace->activations[trace->count] =
                (struct activation){.index = trace->count, .depth = depth, .frame = frame};
            trace->count++;
        }
    }
}

void trace_deinit(struct trace *trace) {
    trace->process->arena->failed |= trace->arena.failed;
    arena_deinit(&trace->arena);
}

static bool enter_at(struct activation *it, struct optional entry) {
    uint64_t address = it->frame->address.value;
    bool is_in_call = it->frame->trust != TRUST_CONTEXT;
    it->function =
        entry.known ? function_decode(it->trace->process, &it->trace->arena, entry.value, address - is_in_call) : NULL;
    it->now = !it->function || it->function->is_unclear
                  ? NULL
                  : (is_in_call ? function_call_before : function_operation_at)(it->function, address);
    return it->now && trace_spend(it->trace, it->function->operations.count);
}

/* The way in is taken from the caller's call, so that thunks and tail calls are part of it. */
struct activation *trace_activation(struct trace *trace, size_t index) {
    struct activation *it = index < trace->count ? &trace->activations[index] : NULL;
    if (!it || it->trace)
        return it && it->now ? it : NULL;
    it->trace = trace;
    if (!it->frame->module || it->frame->module->unloaded || frame_is_managed(it->frame) ||
        !process_image(trace->process, it->frame->module))
        return NULL;
    struct optional called = index + 1 < trace->count
                                 ? function_called_before(trace->process, it[1].frame->address.value)
                                 : (struct optional){0};
    bool is_entered = called.known && enter_at(it, called);
    it->is_called_directly =
        is_entered || (!called.known && index + 1 < trace->count && it[1].frame->trust != TRUST_SCAN);
    if (!is_entered && !enter_at(it, function_start(trace->process, it->frame->module,
                                                    it->frame->address.value - (it->frame->trust != TRUST_CONTEXT))))
        it->now = NULL;
    return it->now ? it : NULL;
}

struct place place_of_operand(const struct operation *operation, const struct operand *operand) {
    struct stack_address slot = operation_stack_address(operation, operand);
    if (operand->kind == OPERAND_REGISTER)
        return (struct place){PLACE_REGISTER, operand->base, (uint8_t)operand->size, .offset = 0};
    bool is_slot = slot.anchor && operand->index == FLOW_NO_REGISTER && operand->size <= 8;
    return (struct place){is_slot ? PLACE_SLOT : PLACE_NONE, 0, (uint8_t)operand->size, slot, .offset = 0};
}

struct place place_in_caller(const struct activation *caller, struct place place) {
    int32_t word = (int32_t)caller->function->word;
    uint16_t argument_registers = word == 8 ? 0x0306 : 0x0007;
    if (place.kind == PLACE_REGISTER)
        return argument_registers >> place.number & 1 ? place : (struct place){0};
    if (place.kind != PLACE_SLOT || place.slot.anchor != 1 ||
        place.slot.offset < (word == 8 ? word + X64_HOME_SPACE : word))
        return (struct place){0};
    struct stack_address top = caller->now->holds[X86_SP];
    place.slot =
        (struct stack_address){top.anchor, (int32_t)((uint32_t)top.offset + (uint32_t)(place.slot.offset - word))};
    return place;
}

struct place place_of_argument(const struct activation *activation, const struct operation *call, unsigned index) {
    static const uint8_t registers[X64_REGISTER_ARGUMENTS] = {X86_CX, X86_DX, X64_R8, X64_R9};
    uint8_t word = (uint8_t)activation->function->word;
    if (word == 8 && index < X64_REGISTER_ARGUMENTS)
        return (struct place){PLACE_REGISTER, registers[index], word, .offset = 0};
    return place_of_operand(
        call, &(struct operand){OPERAND_MEMORY, word, X86_SP, FLOW_NO_REGISTER, 0, (int64_t)index * word});
}

struct place place_in_stack(struct place place) {
    struct stack_address slot = place.root->place.slot;
    slot.offset = (int32_t)(uint32_t)((uint64_t)slot.offset + (uint64_t)place.offset);
    return (struct place){PLACE_SLOT, 0, place.size, slot, .offset = 0};
}

struct optional slot_address(const struct activation *it, struct stack_address slot) {
    for (unsigned i = X86_SP; i <= X86_BP; i++) {
        unsigned number = X86_SP + X86_BP - i; /* the frame pointer first: a callee may have popped its arguments */
        struct optional base = registers_get(it->frame->registers, number);
        bool is_exact = number == X86_BP || it->function->word == 8 || it->frame->trust != TRUST_SCAN;
        if (base.known && is_exact && it->now->holds[number].anchor == slot.anchor)
            return optional_of(base.value + (uint64_t)((int64_t)slot.offset - it->now->holds[number].offset));
    }
    return (struct optional){0};
}

static bool changes(struct activation *it, const struct operation *operation, struct place place) {
    if (place.kind == PLACE_REGISTER)
        return (operation->flow == FLOW_CALL ? (it->function->word == 8 ? 0xF07 : 0x07) : operation->written) >>
                   place.number &
               1;
    struct stack_address stored = operation_stack_address(operation, &operation->stored);
    return (stored.anchor == place.slot.anchor && stored.offset < (int64_t)place.slot.offset + place.size &&
            place.slot.offset < (int64_t)stored.offset + operation->stored.size) ||
           trace_may_spoil(it, operation, place);
}

/* What the dump holds, if nothing on the way from `operation` to the frame's present can have changed it. */
static struct optional present_value(struct activation *it, const struct operation *operation, struct place place) {
    struct optional address = place.kind == PLACE_SLOT ? slot_address(it, place.slot) : (struct optional){0};
    struct optional value = address.known
                                ? memory_number(&it->trace->process->incident->memory, address.value, place.size)
                            : place.kind == PLACE_REGISTER ? registers_get(it->frame->registers, place.number)
                                                           : address;
    /* A callee owns its arguments. */
    struct stack_address top = it->now->holds[X86_SP];
    if (place.kind == PLACE_SLOT && it->now->flow == FLOW_CALL && it->frame->trust != TRUST_CONTEXT &&
        (trace_may_spoil(it, it->now, place) ||
         (operation->flow == FLOW_CALL && top.anchor == place.slot.anchor && place.slot.offset < 0)))
        return (struct optional){0};
    const bool *later = value.known && operation != it->now ? trace_reach(it, operation, false) : NULL;
    const bool *earlier = later ? trace_reach(it, it->now, true) : NULL;
    if (operation == it->now || !earlier || changes(it, operation, place))
        return operation == it->now ? value : (struct optional){0};
    for (size_t i = 0; i < it->function->operations.count; i++)
        if (later[i] && earlier[i] && changes(it, it->function->operations.items[i], place))
            return (struct optional){0};
    return value;
}

static struct optional narrowed(struct optional value, unsigned size) {
    return (struct optional){size < 8 ? value.value & (((uint64_t)1 << 8 * size) - 1) : value.value, value.known};
}

/* A copy that is still there will do as well: the slot that a register was loaded from. */
static struct optional value_of_copy(struct activation *it, const struct operation *operation, struct place place) {
    for (int i = 0; i < LONGEST_RUN && place.kind; i++) {
        struct optional value = present_value(it, operation, place);
        for (; !value.known && i < LONGEST_RUN && operation->before.count == 1 &&
               !changes(it, operation->before.items[0], place);
             i++)
            operation = operation->before.items[0];
        if (value.known || operation->before.count != 1 || i == LONGEST_RUN)
            return value;
        operation = operation->before.items[0];
        bool is_push = operation->mnemonic == ZYDIS_MNEMONIC_PUSH;
        const struct operand *from = is_push ? &operation->first : &operation->second;
        struct place to = place_of_operand(operation, is_push ? &operation->stored : &operation->first);
        bool is_copy = (is_push || operation->mnemonic == ZYDIS_MNEMONIC_MOV) && to.kind == place.kind &&
                       to.slot.offset == place.slot.offset && to.size >= place.size;
        uint8_t size = place.size;
        place = is_copy ? place_of_operand(operation, from) : (struct place){0};
        place.size = size;
    }
    return (struct optional){0};
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_NESTING bounds it */
struct optional trace_value(struct activation *it, const struct operation *operation, struct place place) {
    struct trace *trace = it->trace;
    if (!place.kind || place.kind == PLACE_MEMORY || trace->nesting >= DEEPEST_NESTING)
        return (struct optional){0};
    trace->nesting++;
    struct optional value = value_of_copy(it, operation, place);
    struct source source = value.known ? (struct source){0} : trace_source(it, operation, place, value);
    struct activation *caller =
        source.kind == SOURCE_ENTRY && it->is_called_directly ? trace_activation(trace, it->index + 1) : NULL;
    if (source.kind == SOURCE_CONSTANT)
        value = optional_of(0);
    else if (source.kind == SOURCE_STACK)
        value = slot_address(it, source.place.slot);
    else if (caller)
        value = trace_value(caller, caller->now, place_in_caller(caller, source.place));
    trace->nesting--;
    value.value += (uint64_t)source.addend;
    return narrowed(value, place.size);
}
