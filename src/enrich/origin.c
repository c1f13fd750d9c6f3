/* Follows a crash's bad value from the faulting operand to where it arose, through arguments and objects' fields. */
#include "enrich/steps.h"

#include "flow/expression.h"

#include <string.h>

enum {
    MOST_HOPS = 32,
};

struct pursuit {
    struct trace trace;
    struct arena *arena;
    struct origin *origin;
    struct activation *it;
    const struct operation *operation;
    struct place place;
    struct optional bad;
    bool is_in_memory; /* it is looking for the store behind a load, which is the origin if none is found */
    struct origin at_load;
};

static void add_step(struct pursuit *pursuit, const struct operation *operation, const char *text) {
    const char *name =
        *text == '`' || strstr(text, "from `") ? strchr(text, '`') + strspn(strchr(text, '`'), "`(*") : NULL;
    ARRAY_APPEND(pursuit->arena, &pursuit->origin->steps,
                 (struct origin_step){expression_place(pursuit->trace.process, operation->address), text,
                                      name ? arena_copy_n(pursuit->arena, name, strcspn(name, "`.-[)")) : NULL});
}

static const char *quoted(struct pursuit *pursuit, const char *text, const char *otherwise) {
    return text ? arena_printf(pursuit->arena, "`%s`", text) : otherwise;
}

static void settle(struct pursuit *pursuit, struct origin *origin, enum origin_kind kind,
                   const struct operation *operation) {
    const struct stack *stack = pursuit->trace.stack;
    origin->kind = kind;
    origin->place = expression_place(pursuit->trace.process, operation->address);
    origin->depth = pursuit->it->depth;
    for (size_t depth = origin->depth; depth-- > 0 && stack->frames.items[depth].is_inline;)
        if (origin->place.function && stack->frames.items[depth].function &&
            strcmp(stack->frames.items[depth].function, origin->place.function) == 0)
            origin->depth = depth;
}

/* The name under which the value was kept, once it was there. */
static const char *holder_of(struct pursuit *pursuit, const struct source *source) {
    const struct operation *copier = source->copier;
    if (!copier || !copier->after.count)
        return NULL;
    if (source->copy.kind == PLACE_MEMORY)
        return expression_of_memory(pursuit->it, copier, &copier->stored).text;
    uint64_t offset = 0;
    return trace_variable(pursuit->it, copier->after.items[0], source->copy, &offset)
               ? expression_of_place(pursuit->it, copier->after.items[0], source->copy).text
               : NULL;
}

static void end_at_maker(struct pursuit *pursuit, const struct source *source) {
    struct origin *origin = pursuit->origin;
    struct expression call =
        source->kind == SOURCE_CALL ? expression_of_call(pursuit->it, source->operation) : (struct expression){0};
    settle(pursuit, origin, source->kind == SOURCE_CALL ? ORIGIN_RETURNED : ORIGIN_CONSTANT, source->operation);
    origin->name = call.name;
    origin->source = call.text;
    origin->holder = holder_of(pursuit, source);
    origin->holder =
        origin->holder ? origin->holder : expression_of_place(pursuit->it, pursuit->operation, pursuit->place).text;
    add_step(pursuit, source->operation,
             arena_printf(pursuit->arena, "%s is %s%s", quoted(pursuit, origin->holder, "it"),
                          source->kind == SOURCE_CALL ? "the result of " : "a constant",
                          source->kind == SOURCE_CALL ? quoted(pursuit, call.text, "a call") : ""));
}

static void pass_load(struct pursuit *pursuit, const struct operation *load, const struct operand *operand) {
    struct operand plain = *operand;
    plain.index = FLOW_NO_REGISTER;
    struct place base = trace_memory(pursuit->it, load, &plain);
    struct expression loaded = expression_of_memory(pursuit->it, load, operand);
    bool is_global = base.kind == PLACE_MEMORY && base.root->kind == SOURCE_CONSTANT;
    add_step(pursuit, load,
             arena_printf(pursuit->arena, "it is read from %s", quoted(pursuit, loaded.text, "an object")));
    pursuit->at_load = *pursuit->origin;
    settle(pursuit, &pursuit->at_load,
           is_global                                                       ? ORIGIN_GLOBAL
           : base.kind == PLACE_SLOT && operand->index != FLOW_NO_REGISTER ? ORIGIN_UNKNOWN
                                                                           : ORIGIN_FIELD,
           load);
    pursuit->at_load.name = loaded.name;
    pursuit->at_load.source = loaded.text;
    pursuit->at_load.holder = NULL;
    pursuit->is_in_memory = true;
    pursuit->operation = load;
    pursuit->place = operand->index == FLOW_NO_REGISTER ? base : (struct place){0};
}

/* Goes to the call that passed the value, or the pointer to the object that holds it. */
static bool pass_entry(struct pursuit *pursuit, struct place place) {
    struct activation *callee = pursuit->it;
    struct activation *caller =
        callee->is_called_directly ? trace_activation(&pursuit->trace, callee->index + 1) : NULL;
    struct place argument =
        caller ? place_in_caller(caller, place.kind == PLACE_MEMORY ? place.root->place : place) : (struct place){0};
    bool is_global = place.kind == PLACE_MEMORY && place.root->kind == SOURCE_CONSTANT;
    const struct frame *outer = callee->index + 1 < pursuit->trace.count ? callee[1].frame : NULL;
    if (place.kind != PLACE_MEMORY && outer && outer->module != callee->frame->module &&
        (place.kind == PLACE_SLOT || argument.kind || !caller))
        pursuit->origin->is_argument |= !pursuit->is_in_memory;
    if (!caller || (!argument.kind && !is_global))
        return false;
    const char *name = expression_of_place(caller, caller->now, argument).text;
    if (place.kind == PLACE_MEMORY && !is_global) {
        struct source *root = ARENA_NEW(&pursuit->trace.arena, struct source);
        if (!root || !(*root = trace_source(caller, caller->now, argument, (struct optional){0})).kind)
            return false;
        place.offset = (int64_t)((uint64_t)place.offset + (uint64_t)root->addend);
        place.root = root;
        if (root->kind == SOURCE_STACK)
            place = place_in_stack(place);
        name = place.kind == PLACE_SLOT ? expression_of_place(caller, caller->now, place).text : NULL;
    } else if (!is_global) {
        place = argument;
    }
    pursuit->it = caller;
    pursuit->operation = caller->now;
    pursuit->place = place;
    if (!is_global)
        add_step(pursuit, caller->now, arena_printf(pursuit->arena, "%s is passed on", quoted(pursuit, name, "it")));
    return true;
}

/* False once it has ended. */
static bool hop(struct pursuit *pursuit) {
    struct origin *origin = pursuit->origin;
    struct source source = trace_source(pursuit->it, pursuit->operation, pursuit->place, pursuit->bad);
    bool has_failed_call = origin->is_null || (pursuit->bad.value |
                                               (pursuit->it->function->word == 4 ? UINT64_MAX << 32 : 0)) == UINT64_MAX;
    origin->is_unchecked &= !source.was_tested;
    pursuit->bad.value -=
        source.kind == SOURCE_CONSTANT || (origin->is_null && (uint64_t)source.addend > pursuit->bad.value)
            ? 0
            : (uint64_t)source.addend;
    if (source.kind == SOURCE_CONSTANT || (source.kind == SOURCE_CALL && has_failed_call)) {
        end_at_maker(pursuit, &source);
        return false;
    }
    if (source.kind == SOURCE_LOAD) {
        pass_load(pursuit, source.operation,
                  source.operation->mnemonic == ZYDIS_MNEMONIC_PUSH ? &source.operation->first
                                                                    : &source.operation->second);
        return true;
    }
    if (source.kind == SOURCE_ENTRY && pass_entry(pursuit, source.place))
        return true;
    if (pursuit->is_in_memory)
        *origin = pursuit->at_load;
    else
        settle(pursuit, origin, ORIGIN_UNKNOWN, pursuit->operation);
    return false;
}

/* The operand whose address is the one that the fault names. */
static const struct operand *faulting_operand(const struct activation *it, const struct fault *fault) {
    const struct operand *operands[] = {&it->now->first, &it->now->second, &it->now->stored};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        const struct operand *operand = operands[i];
        uint64_t address = registers_get(it->frame->registers, operand->base).value +
                           registers_get(it->frame->registers, operand->index).value * operand->scale +
                           (uint64_t)operand->number;
        if (operand->kind == OPERAND_MEMORY && fault->target.known &&
            fault->target.value - arch_address(it->frame->registers->arch, address) <
                (operand->size ? operand->size : 8))
            return operand;
    }
    return NULL;
}

static void start_at_value(struct pursuit *pursuit, const struct operand *operand) {
    pursuit->place = place_of_operand(pursuit->operation, operand);
    pursuit->origin->expression =
        (pursuit->place.kind ? expression_of_place(pursuit->it, pursuit->operation, pursuit->place)
                             : expression_of_memory(pursuit->it, pursuit->operation, operand))
            .text;
    add_step(pursuit, pursuit->operation,
             arena_printf(pursuit->arena, "%s is used", quoted(pursuit, pursuit->origin->expression, "the value")));
    if (!pursuit->place.kind && operand->kind == OPERAND_MEMORY)
        pass_load(pursuit, pursuit->operation, operand);
}

/* Of two registers, the pointer is the one that is not scaled. If both are plain and neither is null, it is not known
 * which is at fault. */
static bool start_at_access(struct pursuit *pursuit, const struct fault *fault) {
    const struct operand *operand = faulting_operand(pursuit->it, fault);
    const struct registers *registers = pursuit->it->frame->registers;
    struct origin *origin = pursuit->origin;
    if (!operand || operation_stack_address(pursuit->operation, operand).anchor)
        return false;
    struct optional base = registers_get(registers, operand->base);
    struct optional index = registers_get(registers, operand->index);
    if (!base.known && !index.known && fault->target.value < NULL_REGION) {
        settle(pursuit, origin, ORIGIN_CONSTANT, pursuit->operation);
        origin->is_null = true;
        return false;
    }
    bool is_swapped = index.known && operand->scale == 1 && base.value && !index.value;
    if (!base.known || (index.known && base.value >= NULL_REGION))
        return false;
    pursuit->bad = is_swapped ? index : base;
    origin->is_null = pursuit->bad.value < NULL_REGION;
    if (index.known && operand->scale == 1 && !base.value == !index.value) {
        /* Both are small. A pointer is the one that has a pointer's type. */
        struct place other = {PLACE_REGISTER, operand->index, (uint8_t)pursuit->it->function->word, .offset = 0};
        struct expression named = expression_of_place(pursuit->it, pursuit->operation, other);
        is_swapped = process_type(pursuit->trace.process, named.module, named.type)->kind == TYPE_POINTER;
        other.number = operand->base;
        named = expression_of_place(pursuit->it, pursuit->operation, other);
        if (is_swapped == (process_type(pursuit->trace.process, named.module, named.type)->kind == TYPE_POINTER))
            return false;
        pursuit->bad = is_swapped ? index : base;
    }
    origin->is_past_null = origin->is_null && pursuit->bad.value;
    start_at_value(pursuit, &(struct operand){OPERAND_REGISTER, (uint16_t)pursuit->it->function->word,
                                              is_swapped ? operand->index : operand->base, .number = 0});
    return true;
}

static bool start(struct pursuit *pursuit, const struct incident *incident) {
    const struct fault *fault = &incident->fault;
    enum failure failure = failure_of_incident(incident);
    bool has_jumped = failure == FAILURE_BAD_ACCESS && fault->access == ACCESS_EXECUTE &&
                      optional_is(fault->address, fault->target.value);
    pursuit->it = failure == FAILURE_BAD_ACCESS || failure == FAILURE_ARITHMETIC
                      ? trace_activation(&pursuit->trace, has_jumped)
                      : NULL;
    if (!pursuit->it)
        return false;
    const struct operation *operation = pursuit->operation = pursuit->it->now;
    bool divides = operation->mnemonic == ZYDIS_MNEMONIC_DIV || operation->mnemonic == ZYDIS_MNEMONIC_IDIV;
    if (failure == FAILURE_ARITHMETIC && (!divides || !optional_is(incident->code, STATUS_INTEGER_DIVIDE_BY_ZERO)))
        return false;
    if (failure == FAILURE_BAD_ACCESS && fault->access != ACCESS_EXECUTE)
        return start_at_access(pursuit, fault);
    /* A direct call has led to a function that jumped there, whose frame is gone. */
    if (!divides &&
        (operation->flow != FLOW_CALL || operation->first.kind == OPERAND_NUMBER || operation->target.known))
        return false;
    /* Wine reports the overflow of the least number divided by -1 as a division by zero. */
    if (divides && trace_value(pursuit->it, operation, place_of_operand(operation, &operation->first)).value)
        return false;
    pursuit->bad = divides ? optional_of(0) : fault->target;
    pursuit->origin->is_null = pursuit->bad.value < NULL_REGION;
    start_at_value(pursuit, &operation->first);
    return true;
}

static struct source source_of_register(struct activation *it, const struct operation *operation, uint8_t number) {
    return trace_source(it, operation, (struct place){PLACE_REGISTER, number, (uint8_t)it->function->word, .offset = 0},
                        (struct optional){0});
}

/* mov rax, [object]; call [rax+8], or the same through another register. It may fail in reading the table, or in the
 * call. */
static bool is_virtual_call(struct activation *it) {
    const struct operation *call = it->now;
    for (int i = 0; i < 4 && call->flow == FLOW_NEXT && call->after.count == 1; i++)
        call = call->after.items[0];
    if (call->flow != FLOW_CALL && call->flow != FLOW_JUMP)
        return false;
    const struct operation *reader = call;
    if (call->first.kind == OPERAND_REGISTER) {
        struct source pointer = source_of_register(it, call, call->first.base);
        reader = pointer.kind == SOURCE_LOAD ? pointer.operation : NULL;
    }
    if (!reader || (it->now != reader && it->now != call))
        return false;
    const struct operand *method = reader == call ? &call->first : &reader->second;
    if (method->kind != OPERAND_MEMORY || method->base == FLOW_NO_REGISTER)
        return false;
    struct source table = source_of_register(it, reader, method->base);
    return table.kind == SOURCE_LOAD && table.operation->second.base != FLOW_NO_REGISTER &&
           !table.operation->second.number;
}

/* Whether an operand's value, or its address, was worked out from an argument. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static bool is_made_of_argument(struct activation *it, const struct operation *operation, const struct operand *operand,
                                int depth) {
    struct place slot = place_of_operand(operation, operand);
    struct place places[] = {slot.kind ? slot : (struct place){PLACE_REGISTER, operand->base, 4, .offset = 0},
                             {PLACE_REGISTER, operand->index, 4, .offset = 0}};
    for (size_t i = 0; i < COUNT_OF(places) && (slot.kind || operand->kind == OPERAND_MEMORY); i++) {
        struct source source = places[i].number == FLOW_NO_REGISTER
                                   ? (struct source){0}
                                   : trace_source(it, operation, places[i], (struct optional){0});
        const struct operand *sum = &(struct operand){OPERAND_REGISTER, 4, X86_AX, FLOW_NO_REGISTER, 0, 0};
        if (source.kind == SOURCE_ENTRY ||
            (source.kind == SOURCE_COMPUTED && depth &&
             (is_made_of_argument(it, source.operation, source.operation->first.kind ? &source.operation->first : sum,
                                  depth - 1) ||
              is_made_of_argument(it, source.operation, &source.operation->second, depth - 1))))
            return true;
    }
    return false;
}

/* A wild address or a divisor that cannot be followed may still be the caller's doing: a table and an index, say. */
static void weigh_arguments(struct pursuit *pursuit, const struct incident *incident) {
    struct activation *it = trace_activation(&pursuit->trace, 0);
    const struct operand *operand = !it ? NULL
                                    : failure_of_incident(incident) == FAILURE_ARITHMETIC
                                        ? &it->now->first
                                        : faulting_operand(it, &incident->fault);
    if (operand && pursuit->trace.count > 1 && it[1].frame->module != it->frame->module)
        pursuit->origin->is_argument |= is_made_of_argument(it, it->now, operand, 4);
}

void enrich_origin(struct enrichment *enrichment) {
    struct incident *incident = enrichment->incident;
    if (!incident->from_dump || incident->context_lost || incident->fault.instruction_misfits ||
        !os_is_windows(incident->os))
        return;
    struct pursuit pursuit = {.arena = enrichment->arena, .origin = &incident->origin};
    trace_start(&pursuit.trace, enrichment->process, &incident->stack);
    incident->origin.is_unchecked = true;
    if (start(&pursuit, incident)) {
        bool is_virtual = is_virtual_call(pursuit.it);
        for (int i = 0; i < MOST_HOPS && hop(&pursuit); i++)
            ;
        incident->origin.is_virtual_call = is_virtual;
    }
    if (incident->origin.kind <= ORIGIN_UNKNOWN && !incident->origin.is_null && pursuit.it)
        weigh_arguments(&pursuit, incident);
    trace_deinit(&pursuit.trace);
}
