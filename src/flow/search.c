/* The search backwards through one function. It follows every path that can have been taken, and has an answer only if
 * they all end at one source:
 *
 *     call find            returned          test ebx, ebx; jz other        two sources, unless the dump has ebx
 *     mov  [rsp+20], rax                     call find_a
 *     mov  rcx, [rsp+20]                     ...
 *     mov  eax, [rcx+8]    the fault         other: call find_b */
#include "flow/trace.h"

enum {
    DEEPEST_NESTING = 8,
    LOOK_BACK = 8,
};

/* The value is in `place`, plus `addend`, just before `operation`. */
struct item {
    const struct operation *operation;
    struct place place;
    int64_t addend;
    bool is_inexact; /* an index was added too */
    const struct operation *copier;
    struct place copy;
};

struct search {
    struct activation *it;
    struct optional bad;
    struct arena scratch;
    ARRAY(struct item) pending;
    struct hash_map seen;
    struct source found;
    bool has_found;
    bool has_failed;
    bool was_tested;
};

static bool is_null(const struct search *search) {
    return search->bad.known && search->bad.value < NULL_REGION;
}

static bool same_root(const struct source *a, const struct source *b) {
    return a->kind == b->kind &&
           (a->kind == SOURCE_CONSTANT || (a->operation == b->operation && same_place(a->place, b->place)));
}

/* Two calls of one function, or two stores of one constant, are one origin. */
static bool agree(const struct search *search, const struct source *a, const struct source *b) {
    if (!search->bad.known || a->kind != b->kind)
        return same_root(a, b) && a->addend == b->addend;
    if (a->kind == SOURCE_CALL && (a->operation->target.known || a->operation->slot.known))
        return a->operation->target.value == b->operation->target.value &&
               a->operation->slot.value == b->operation->slot.value;
    return same_root(a, b);
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_NESTING bounds it */
/* A source counts only if the way to it can have been taken too. */
static bool may_have_run(struct activation *it, const struct operation *operation) {
    for (int i = 0; i < 4 * LOOK_BACK && operation->before.count == 1 && !operation->is_resumed;
         i++, operation = operation->before.items[0])
        if (operation->before.items[0]->flow == FLOW_BRANCH &&
            !trace_may_branch(it, operation->before.items[0], operation, (struct place){PLACE_MEMORY, .offset = 0},
                              (struct optional){0}, &(bool){false}))
            return false;
    return true;
}

static void end_at(struct search *search, struct item item, enum source_kind kind, int64_t number) {
    struct source source = {kind,
                            item.operation,
                            kind == SOURCE_ENTRY || kind == SOURCE_STACK ? item.place : (struct place){0},
                            (int64_t)((uint64_t)item.addend + (uint64_t)number),
                            false,
                            item.copier,
                            item.copy};
    uint64_t mask = search->it->function->word == 8 && item.place.size == 8 ? UINT64_MAX : UINT32_MAX;
    bool cannot_be =
        is_null(search)
            ? kind == SOURCE_STACK || (kind == SOURCE_CONSTANT && ((uint64_t)number & mask) >= NULL_REGION) ||
                  (kind == SOURCE_CONSTANT && !item.addend && !item.is_inexact &&
                   ((uint64_t)number & mask) != search->bad.value)
            : search->bad.known && kind == SOURCE_CONSTANT && (((uint64_t)source.addend ^ search->bad.value) & mask);
    struct activation *caller = kind == SOURCE_ENTRY && is_null(search) && search->it->is_called_directly
                                    ? trace_activation(search->it->trace, search->it->index + 1)
                                    : NULL;
    struct optional passed =
        caller ? trace_value(caller, caller->now, place_in_caller(caller, item.place)) : (struct optional){0};
    cannot_be |= passed.known && passed.value >= NULL_REGION;
    if (cannot_be || (search->bad.known && !may_have_run(search->it, item.operation)))
        return;
    search->has_failed |= !kind || (search->has_found && !agree(search, &search->found, &source));
    search->found = search->has_found ? search->found : source;
    search->has_found = true;
}

static void go_on(struct search *search, struct item item) {
    uint64_t key = hash_word(hash_word(hash_word(0, item.operation->number),
                                       (uint64_t)item.place.slot.anchor << 32 | (uint32_t)item.place.slot.offset),
                             (uint64_t)item.place.kind << 16 | (uint64_t)item.place.number << 8 |
                                 (search->bad.known && (item.addend || item.is_inexact)));
    const struct item *seen = hash_map_lookup(&search->seen, key, NULL, NULL);
    struct item *kept = seen ? NULL : ARENA_NEW(&search->scratch, struct item);
    search->has_failed |= !item.place.kind || (seen && seen->addend != item.addend && !is_null(search));
    if (kept && hash_map_insert(&search->seen, &search->scratch, key, kept))
        ARRAY_APPEND(&search->scratch, &search->pending, *kept = item);
}

/* The value was copied from an operand of `item.operation`. */
static void take_from(struct search *search, struct item item, const struct operand *operand) {
    struct place from = place_of_operand(item.operation, operand);
    if (item.place.kind != PLACE_REGISTER || !item.copier) {
        item.copier = item.operation;
        item.copy = item.place;
    }
    if (operand->kind == OPERAND_NUMBER) {
        end_at(search, item, SOURCE_CONSTANT, operand->number);
    } else if (from.kind) {
        from.size = from.size < item.place.size ? from.size : item.place.size;
        item.place = from;
        go_on(search, item);
    } else {
        end_at(search, item, operand->kind == OPERAND_MEMORY ? SOURCE_LOAD : SOURCE_COMPUTED, 0);
    }
}

/* Whether the register was just scaled or widened, as an index is and a pointer is not. */
static bool is_index(const struct operation *operation, uint8_t number) {
    for (int i = 0; i < LOOK_BACK && operation->before.count == 1; i++) {
        operation = operation->before.items[0];
        ZydisMnemonic mnemonic = operation->mnemonic;
        if (operation->flow == FLOW_CALL)
            return false;
        if (!(operation->written >> number & 1))
            continue;
        if (mnemonic == ZYDIS_MNEMONIC_MOV && operation->second.kind == OPERAND_REGISTER) {
            number = operation->second.base;
            continue;
        }
        return mnemonic == ZYDIS_MNEMONIC_SHL || mnemonic == ZYDIS_MNEMONIC_IMUL || mnemonic == ZYDIS_MNEMONIC_MOVSXD ||
               mnemonic == ZYDIS_MNEMONIC_CDQE || mnemonic == ZYDIS_MNEMONIC_MOVZX ||
               mnemonic == ZYDIS_MNEMONIC_MOVSX ||
               (mnemonic == ZYDIS_MNEMONIC_LEA && operation->second.index != FLOW_NO_REGISTER &&
                (operation->second.base == FLOW_NO_REGISTER || operation->second.base == operation->second.index));
    }
    return false;
}

/* Of a null pointer plus an index, only the pointer is followed. */
static void take_sum(struct search *search, struct item item, uint8_t left, const struct operand *right,
                     bool is_scaled) {
    bool is_left_index = !is_scaled && is_index(item.operation, left);
    bool is_right_index = is_scaled || (right->kind == OPERAND_REGISTER && is_index(item.operation, right->base));
    item.is_inexact = true;
    if (!is_null(search) || is_left_index == is_right_index || item.place.size != search->it->function->word)
        end_at(search, item, SOURCE_COMPUTED, 0);
    else
        take_from(search, item,
                  is_left_index ? right : &(struct operand){OPERAND_REGISTER, item.place.size, left, .number = 0});
}

static void take_address(struct search *search, struct item item) {
    const struct operand *address = &item.operation->second;
    struct stack_address slot = operation_stack_address(item.operation, address);
    if (address->index != FLOW_NO_REGISTER &&
        (address->base == FLOW_NO_REGISTER || address->base == address->index || slot.anchor)) {
        end_at(search, item, SOURCE_COMPUTED, 0);
    } else if (address->base == FLOW_NO_REGISTER) {
        end_at(search, item, SOURCE_CONSTANT, address->number);
    } else if (slot.anchor) {
        item.place = (struct place){PLACE_SLOT, .slot = slot};
        end_at(search, item, SOURCE_STACK, 0);
    } else {
        item.addend = (int64_t)((uint64_t)item.addend + (uint64_t)address->number);
        struct operand other = {OPERAND_REGISTER, item.place.size,
                                address->index == FLOW_NO_REGISTER ? address->base : address->index, .number = 0};
        if (address->index == FLOW_NO_REGISTER)
            take_from(search, item, &other);
        else
            take_sum(search, item, address->base, &other, address->scale > 1);
    }
}

/* Whether a vector register was just cleared, as it is to clear a structure. */
static bool is_cleared(const struct operation *operation, uint8_t number) {
    for (int i = 0; i < 2 * LOOK_BACK && operation->before.count == 1 && operation->before.items[0]->flow != FLOW_CALL;
         i++) {
        operation = operation->before.items[0];
        ZydisMnemonic mnemonic = operation->mnemonic;
        if (operation->first.kind == OPERAND_VECTOR && operation->first.base == number)
            return (mnemonic == ZYDIS_MNEMONIC_XORPS || mnemonic == ZYDIS_MNEMONIC_PXOR ||
                    mnemonic == ZYDIS_MNEMONIC_XORPD) &&
                   operation->second.kind == OPERAND_VECTOR && operation->second.base == number;
    }
    return false;
}

/* `item.operation` wrote the whole place. */
static void undo(struct search *search, struct item item) {
    const struct operation *operation = item.operation;
    const struct operand *first = &operation->first;
    const struct operand *second = &operation->second;
    ZydisMnemonic mnemonic = operation->mnemonic;
    bool is_with_itself =
        first->kind == OPERAND_REGISTER && second->kind == OPERAND_REGISTER && first->base == second->base;
    bool is_widening =
        mnemonic == ZYDIS_MNEMONIC_MOVSXD || mnemonic == ZYDIS_MNEMONIC_MOVZX || mnemonic == ZYDIS_MNEMONIC_MOVSX;
    bool is_zero = optional_is(search->bad, 0) && !item.addend && !item.is_inexact;
    if (mnemonic == ZYDIS_MNEMONIC_PUSH) {
        take_from(search, item, first);
    } else if (mnemonic == ZYDIS_MNEMONIC_POP && first->base == item.place.number) {
        take_from(search, item, &(struct operand){OPERAND_MEMORY, first->size, X86_SP, FLOW_NO_REGISTER, 0, 0});
    } else if (item.place.kind == PLACE_REGISTER &&
               (first->kind != OPERAND_REGISTER || first->base != item.place.number ||
                first->size < (item.place.size < 4 ? item.place.size : 4))) {
        if (mnemonic == ZYDIS_MNEMONIC_CDQE && is_zero)
            go_on(search, item);
        else
            end_at(search, item, SOURCE_COMPUTED, 0);
    } else if (mnemonic == ZYDIS_MNEMONIC_MOV && second->kind == OPERAND_NUMBER && first->size == 4) {
        take_from(search, item, &(struct operand){OPERAND_NUMBER, .number = (uint32_t)second->number});
    } else if (mnemonic == ZYDIS_MNEMONIC_MOV || (is_widening && is_zero)) {
        take_from(search, item, second);
    } else if (((mnemonic == ZYDIS_MNEMONIC_XOR || mnemonic == ZYDIS_MNEMONIC_SUB) && is_with_itself) ||
               (mnemonic == ZYDIS_MNEMONIC_AND && second->kind == OPERAND_NUMBER && !second->number)) {
        take_from(search, item, &(struct operand){OPERAND_NUMBER, .number = 0});
    } else if (mnemonic == ZYDIS_MNEMONIC_LEA) {
        take_address(search, item);
    } else if ((mnemonic == ZYDIS_MNEMONIC_ADD || mnemonic == ZYDIS_MNEMONIC_SUB || mnemonic == ZYDIS_MNEMONIC_INC) &&
               (second->kind == OPERAND_NUMBER || !second->kind)) {
        item.addend =
            (int64_t)((uint64_t)item.addend + (!second->kind                    ? 1
                                               : mnemonic == ZYDIS_MNEMONIC_ADD ? (uint64_t)second->number
                                                                                : 0 - (uint64_t)second->number));
        if (item.place.size == search->it->function->word || !search->bad.known)
            go_on(search, item);
        else
            end_at(search, item, SOURCE_COMPUTED, 0);
    } else if (mnemonic == ZYDIS_MNEMONIC_ADD && first->kind == OPERAND_REGISTER && !is_with_itself) {
        take_sum(search, item, first->base, second, false);
    } else if (mnemonic >= ZYDIS_MNEMONIC_CMOVB && mnemonic <= ZYDIS_MNEMONIC_CMOVZ) {
        take_from(search, item, second);
        go_on(search, item);
    } else {
        end_at(search, item, SOURCE_COMPUTED, 0);
    }
}

/* Compilers rely on no register that a call may change, so any but the result's was left alone. */
static void pass_register(struct search *search, struct item item) {
    const struct operation *operation = item.operation;
    bool is_probe = operation->after.count && operation->after.items[0]->mnemonic == ZYDIS_MNEMONIC_SUB &&
                    operation->after.items[0]->first.base == X86_SP &&
                    operation->after.items[0]->second.kind == OPERAND_REGISTER;
    bool is_spared = operation->flow == FLOW_CALL && item.place.number == X86_AX && operation->target.known &&
                     !operation->slot.known && trace_spend(search->it->trace, 64) &&
                     function_spares(search->it->trace->process, operation->target.value, X86_AX);
    if (operation->flow == FLOW_CALL && item.place.number == X86_AX && !is_probe && !is_spared)
        end_at(search, item, SOURCE_CALL, 0);
    else if (operation->flow == FLOW_CALL && item.place.number == X86_DX && search->it->function->word == 4)
        end_at(search, item, SOURCE_UNKNOWN, 0);
    else if (operation->flow != FLOW_CALL && (operation->written >> item.place.number & 1))
        undo(search, item);
    else
        go_on(search, item);
}

/* `distance` is from the start of what the operation stores to the place. */
static void pass_store(struct search *search, struct item item, int64_t distance) {
    const struct operation *operation = item.operation;
    int64_t size = operation->stored.size;
    if (distance >= size || distance + item.place.size <= 0)
        go_on(search, item);
    else if (distance < 0 || distance + item.place.size > size)
        end_at(search, item, SOURCE_UNKNOWN, 0);
    else if (operation->second.kind == OPERAND_VECTOR && is_cleared(operation, operation->second.base))
        take_from(search, item, &(struct operand){OPERAND_NUMBER, .number = 0});
    else if (!distance && size <= 8)
        undo(search, item);
    else
        end_at(search, item, SOURCE_COMPUTED, 0);
}

static void pass_slot(struct search *search, struct item item) {
    const struct operation *operation = item.operation;
    struct stack_address stored = operation_stack_address(operation, &operation->stored);
    bool is_spoilt = trace_may_spoil(search->it, operation, item.place);
    /* Before its anchor, the slot has another name. */
    bool is_anchor = operation->holds[X86_SP].anchor != item.place.slot.anchor &&
                     item.place.slot.anchor / 2 == operation->number + 1;
    if (!is_spoilt && stored.anchor == item.place.slot.anchor && operation->stored.size &&
        operation->stored.index == FLOW_NO_REGISTER)
        pass_store(search, item, (int64_t)item.place.slot.offset - stored.offset);
    else if (is_spoilt || is_anchor)
        end_at(search, item, SOURCE_UNKNOWN, 0);
    else
        go_on(search, item);
}

/* Any call may change an object that is not the function's own, and so may a store through another pointer. */
static void pass_memory(struct search *search, struct item item) {
    const struct operation *operation = item.operation;
    bool stores = operation->stored.kind && !operation_stack_address(operation, &operation->stored).anchor;
    struct place target = stores ? trace_memory(search->it, operation, &operation->stored) : (struct place){0};
    bool are_apart = target.kind == PLACE_SLOT ||
                     (target.kind == PLACE_MEMORY &&
                      (target.root->kind == SOURCE_CONSTANT) != (item.place.root->kind == SOURCE_CONSTANT));
    bool is_lost = operation->flow == FLOW_CALL ||
                   (operation == item.place.root->operation && item.place.root->kind > SOURCE_ENTRY);
    if (!is_lost && target.kind == PLACE_MEMORY && same_root(target.root, item.place.root) && operation->stored.size)
        pass_store(search, item, (int64_t)((uint64_t)item.place.offset - (uint64_t)target.offset));
    else if (is_lost || (stores && !are_apart))
        end_at(search, item, SOURCE_UNKNOWN, 0);
    else
        go_on(search, item);
}

static void step_back(struct search *search, struct item item) {
    const struct operation *operation = item.operation;
    struct stack_address held =
        item.place.kind == PLACE_REGISTER ? operation->holds[item.place.number] : (struct stack_address){0};
    if (held.anchor) {
        item.place = (struct place){PLACE_SLOT, .slot = held};
        item.operation = search->it->function->operations.items[0];
        end_at(search, item, SOURCE_STACK, 0);
        return;
    }
    search->has_failed |=
        operation->is_resumed || (search->it->function->resumes_anywhere && item.place.kind == PLACE_SLOT);
    if (!operation->number)
        end_at(search, item, SOURCE_ENTRY, 0);
    for (size_t i = 0; i < operation->before.count && !search->has_failed; i++) {
        item.operation = operation->before.items[i];
        struct optional held_value = {search->bad.value, search->bad.known && !item.addend && !item.is_inexact};
        if (item.operation->flow == FLOW_BRANCH && search->bad.known &&
            !trace_may_branch(search->it, item.operation, operation, item.place, held_value, &search->was_tested))
            continue;
        (item.place.kind == PLACE_REGISTER ? pass_register
         : item.place.kind == PLACE_SLOT   ? pass_slot
                                           : pass_memory)(search, item);
    }
}

struct source trace_source(struct activation *it, const struct operation *operation, struct place place,
                           struct optional bad) {
    struct trace *trace = it->trace;
    struct search search = {.it = it, .bad = bad, .has_failed = trace->nesting >= DEEPEST_NESTING};
    trace->nesting++;
    go_on(&search, (struct item){operation, place, .addend = 0});
    while (search.pending.count && !search.has_failed) {
        search.has_failed = !trace_spend(trace, 1) || search.scratch.failed;
        step_back(&search, search.pending.items[--search.pending.count]);
    }
    trace->nesting--;
    trace->arena.failed |= search.scratch.failed;
    arena_deinit(&search.scratch);
    search.found.was_tested = search.was_tested;
    return search.has_failed || !trace->budget ? (struct source){0} : search.found;
}

struct place trace_memory(struct activation *it, const struct operation *operation, const struct operand *operand) {
    struct place place = {PLACE_MEMORY, 0, (uint8_t)operand->size, .offset = operand->number};
    struct source *root = operand->kind == OPERAND_MEMORY && operand->index == FLOW_NO_REGISTER
                              ? ARENA_NEW(&it->trace->arena, struct source)
                              : NULL;
    if (!root)
        return (struct place){0};
    struct place base = {PLACE_REGISTER, operand->base, (uint8_t)it->function->word, .offset = 0};
    *root = operand->base == FLOW_NO_REGISTER ? (struct source){.kind = SOURCE_CONSTANT}
                                              : trace_source(it, operation, base, (struct optional){0});
    /* MinGW reaches globals through constant pointers. */
    const struct operand *loaded = root->kind == SOURCE_LOAD ? &root->operation->second : NULL;
    struct optional fixed = loaded && loaded->base == FLOW_NO_REGISTER && loaded->index == FLOW_NO_REGISTER &&
                                    function_is_constant(it->function, (uint64_t)loaded->number)
                                ? process_pointer(it->trace->process, SPACE_CONSTANT, (uint64_t)loaded->number)
                                : (struct optional){0};
    if (fixed.known)
        *root = (struct source){.kind = SOURCE_CONSTANT, .addend = (int64_t)(fixed.value + (uint64_t)root->addend)};
    place.offset = (int64_t)((uint64_t)place.offset + (uint64_t)root->addend);
    root->addend = 0;
    place.root = root;
    if (root->kind == SOURCE_STACK)
        return place_in_stack(place);
    return root->kind ? place : (struct place){0};
}
/* NOLINTEND(misc-no-recursion) */
