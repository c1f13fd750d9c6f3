#include "flow/term.h"

enum {
    DEEPEST = 6,
    LONGEST_RUN = 12,
    MOST_SLOTS_TRIED = 48,
};

static const struct term *make(struct activation *it, struct term term) {
    struct term *made = ARENA_NEW(&it->trace->arena, struct term);
    if (made)
        *made = term;
    return made;
}

static const struct term *plus(struct activation *it, const struct term *term, int64_t addend) {
    if (!term || !addend)
        return term;
    struct term sum = *term;
    sum.addend = (int64_t)((uint64_t)sum.addend + (uint64_t)addend);
    return make(it, sum);
}

static const struct term *slot_term(struct activation *it, struct stack_address slot, int64_t addend) {
    struct place start = {PLACE_SLOT, .slot = {slot.anchor, 0}};
    return make(it, (struct term){TERM_SLOT, (int64_t)((uint64_t)addend + (uint64_t)slot.offset), .place = start});
}

static struct place register_place(const struct activation *it, unsigned number) {
    return (struct place){PLACE_REGISTER, (uint8_t)number, (uint8_t)it->function->word, .offset = 0};
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it, and with it the depth of a term */
static const struct term *follow(struct activation *it, const struct operation *operation, struct place place,
                                 unsigned depth);

static const struct term *address_term(struct activation *it, const struct operation *operation,
                                       const struct operand *operand, unsigned depth) {
    if (operand->kind != OPERAND_MEMORY || operand->index != FLOW_NO_REGISTER)
        return NULL;
    return operand->base == FLOW_NO_REGISTER
               ? make(it, (struct term){TERM_CONSTANT, .addend = operand->number})
               : plus(it, follow(it, operation, register_place(it, operand->base), depth + 1), operand->number);
}

static const struct term *load_term(struct activation *it, const struct operation *load, unsigned depth) {
    const struct operand *from = load->mnemonic == ZYDIS_MNEMONIC_PUSH ? &load->first : &load->second;
    const struct term *address = address_term(it, load, from, depth);
    return make(it, (struct term){address ? TERM_LOAD : TERM_RESULT, .operation = load, .address = address});
}

/* A slot whose address was passed on may have been changed, so the search gives up on it. It is still that slot:
 *
 *     mov rcx, [rsp+28]     a guard's pointer to its mutex
 *     call unlock */
static const struct term *follow_to_slot(struct activation *it, const struct operation *at, struct place place,
                                         unsigned depth) {
    int64_t addend = 0;
    for (int i = 0; i < LONGEST_RUN && at->before.count == 1 && at->before.items[0]->flow != FLOW_CALL; i++) {
        at = at->before.items[0];
        struct place stored = place_of_operand(at, &at->stored);
        if (place.kind == PLACE_SLOT ? stored.kind != PLACE_SLOT || stored.slot.offset != place.slot.offset
                                     : !(at->written >> place.number & 1))
            continue;
        const struct operand *from = at->mnemonic == ZYDIS_MNEMONIC_PUSH ? &at->first : &at->second;
        bool is_copy = at->mnemonic == ZYDIS_MNEMONIC_MOV || at->mnemonic == ZYDIS_MNEMONIC_PUSH;
        bool is_sum = at->mnemonic == ZYDIS_MNEMONIC_LEA && from->index == FLOW_NO_REGISTER;
        if (is_copy && from->kind == OPERAND_MEMORY)
            return plus(it, load_term(it, at, depth), addend);
        if (is_sum || (at->mnemonic == ZYDIS_MNEMONIC_ADD && from->kind == OPERAND_NUMBER))
            addend = (int64_t)((uint64_t)addend + (uint64_t)from->number);
        else if (!is_copy)
            return NULL;
        if (from->kind != OPERAND_NUMBER && from->base >= FLOW_REGISTERS)
            return NULL;
        if (from->kind != OPERAND_NUMBER)
            place = register_place(it, from->base);
    }
    return NULL;
}

static const struct term *follow(struct activation *it, const struct operation *operation, struct place place,
                                 unsigned depth) {
    if (!place.kind || depth > DEEPEST)
        return NULL;
    struct source source = trace_source(it, operation, place, (struct optional){0});
    switch (source.kind) {
    case SOURCE_CONSTANT:
        return make(it, (struct term){TERM_CONSTANT, .addend = source.addend});
    case SOURCE_STACK:
        return slot_term(it, source.place.slot, source.addend);
    case SOURCE_ENTRY:
        return make(it, (struct term){TERM_ENTRY, source.addend, .place = source.place});
    case SOURCE_LOAD:
        return plus(it, load_term(it, source.operation, depth), source.addend);
    case SOURCE_CALL:
    case SOURCE_COMPUTED:
        return make(it, (struct term){TERM_RESULT, source.addend, .operation = source.operation});
    default:
        return follow_to_slot(it, operation, place, depth);
    }
}

/* What is in a place just before an operation. */
static const struct term *term_of(struct activation *it, const struct operation *operation, struct place place) {
    return follow(it, operation, place, 0);
}

const struct term *term_of_address(struct activation *it, const struct operation *operation,
                                   const struct operand *operand) {
    return address_term(it, operation, operand, 0);
}

static unsigned depth_of(const struct term *term) {
    unsigned depth = 0;
    for (; term; term = term->address)
        depth++;
    return depth;
}

const struct term *term_in_caller(struct activation *caller, const struct operation *call, const struct term *term) {
    if (!term || term->kind == TERM_CONSTANT)
        return term;
    if (term->kind == TERM_LOAD) {
        const struct term *address = term_in_caller(caller, call, term->address);
        return address && depth_of(address) <= DEEPEST
                   ? make(caller, (struct term){TERM_LOAD, term->addend, .address = address})
                   : NULL;
    }
    if (term->kind != TERM_ENTRY)
        return NULL;
    struct activation at_call = *caller;
    at_call.now = call;
    struct place place = place_in_caller(&at_call, term->place);
    if (place.kind == PLACE_SLOT && call->flow != FLOW_CALL)
        place = term->place;
    return plus(caller, term_of(caller, call, place), term->addend);
}

struct term term_of_parameter(unsigned word, unsigned index, bool is_method) {
    static const uint8_t registers[] = {X86_CX, X86_DX, X64_R8, X64_R9};
    struct term term = {TERM_ENTRY, .place = {PLACE_SLOT, .size = (uint8_t)word}};
    if (word == 8 ? index < COUNT_OF(registers) : is_method && !index)
        term.place = (struct place){PLACE_REGISTER, registers[index], (uint8_t)word, .offset = 0};
    else
        term.place.slot = (struct stack_address){1, (int32_t)(word * (index + (word == 8 || !is_method)))};
    return term;
}

bool terms_are_equal(const struct term *left, const struct term *right) {
    return left && right && left->kind == right->kind && left->addend == right->addend &&
           same_place(left->place, right->place) &&
           (left->kind == TERM_LOAD ? terms_are_equal(left->address, right->address)
                                    : left->operation == right->operation);
}

/* The term's value without its addend, if `place`, which now holds `held`, has it from the same source. */
static struct optional root_in(struct activation *it, const struct term *term, struct place place,
                               struct optional held) {
    struct source source = held.known ? trace_source(it, it->now, place, (struct optional){0}) : (struct source){0};
    bool is_same = term->kind == TERM_ENTRY ? source.kind == SOURCE_ENTRY && same_place(source.place, term->place)
                                            : source.kind > SOURCE_ENTRY && source.operation == term->operation;
    return (struct optional){held.value - (uint64_t)source.addend, is_same};
}

/* A register that a call preserves, or a slot, may still hold it. */
static struct optional kept_root(struct activation *it, const struct term *term) {
    unsigned word = it->function->word;
    unsigned preserved = word == 8 ? 0xF0E8 : 0xE8;
    struct optional root = {0};
    for (unsigned number = 0; number < FLOW_REGISTERS && !root.known; number++)
        if (preserved >> number & 1)
            root = root_in(it, term, register_place(it, number), registers_get(it->frame->registers, number));
    for (size_t i = 0, tried = 0; i < it->function->operations.count && tried < MOST_SLOTS_TRIED && !root.known; i++) {
        const struct operation *store = it->function->operations.items[i];
        struct place slot = place_of_operand(store, &store->stored);
        if (slot.kind != PLACE_SLOT || slot.size != word || store->second.kind != OPERAND_REGISTER)
            continue;
        struct optional address = slot_address(it, slot.slot);
        if (address.known)
            root = root_in(it, term, slot, process_pointer(it->trace->process, SPACE_SAVED, address.value));
        tried++;
    }
    return root;
}

static struct optional value_of_term(struct activation *it, const struct term *term, struct rereads *rereads);

static struct optional root_value(struct activation *it, const struct term *term, struct rereads *rereads) {
    if (term->kind == TERM_CONSTANT)
        return optional_of(0);
    if (term->kind == TERM_SLOT)
        return slot_address(it, term->place.slot);
    struct optional root = term->kind == TERM_ENTRY || term->operation ? kept_root(it, term) : (struct optional){0};
    if (root.known || term->kind == TERM_RESULT)
        return root;
    if (term->kind == TERM_LOAD) {
        struct optional address = value_of_term(it, term->address, rereads);
        if (address.known && rereads->count < COUNT_OF(rereads->addresses))
            rereads->addresses[rereads->count++] = address.value;
        return address.known ? process_pointer(it->trace->process, SPACE_CONSTANT, address.value) : address;
    }
    struct activation *caller = it->is_called_directly ? trace_activation(it->trace, it->index + 1) : NULL;
    struct term entry = {TERM_ENTRY, .place = term->place};
    return caller ? value_of_term(caller, term_in_caller(caller, caller->now, &entry), rereads) : root;
}

static struct optional value_of_term(struct activation *it, const struct term *term, struct rereads *rereads) {
    struct optional root =
        term && it->frame && trace_spend(it->trace, 1) ? root_value(it, term, rereads) : (struct optional){0};
    uint64_t sum = root.known ? root.value + (uint64_t)term->addend : 0;
    return (struct optional){arch_address(it->trace->process->incident->arch, sum), root.known};
}
/* NOLINTEND(misc-no-recursion) */

struct optional term_value(struct activation *it, const struct term *term) {
    return value_of_term(it, term, &(struct rereads){.count = 0});
}

struct rereads term_rereads(struct activation *it, const struct term *term) {
    struct rereads rereads = {.count = 0};
    (void)value_of_term(it, term, &rereads);
    return rereads;
}

const char *term_callee(struct activation *it, const struct operation *call) {
    struct process *process = it->trace->process;
    const struct term *through = call->first.kind == OPERAND_REGISTER || (!call->slot.known && !call->target.known)
                                     ? term_of(it, call, place_of_operand(call, &call->first))
                                     : NULL;
    struct optional slot = through && through->kind == TERM_LOAD && through->address->kind == TERM_CONSTANT
                               ? optional_of(arch_address(process->incident->arch, (uint64_t)through->address->addend))
                               : call->slot;
    if (slot.known)
        return function_imported_at(process, &it->trace->arena, slot.value);
    struct module *module = call->target.known ? incident_module_at(process->incident, call->target.value) : NULL;
    return module ? function_starting_at(process, module, call->target.value) : NULL;
}
