#include "flow/stores.h"

enum {
    DEEPEST_CALLEE = 3,
    LARGEST_CALLEE = 256, /* operations */
    MOST_STORES = 16,     /* of one function, with its callees' */
};

/* The addresses at which a function stores a pointer, as far as its caller can know them. */
struct stores {
    ARRAY(const struct term *) list;
    unsigned depth; /* that it was made at; a summary from further down lacks callees */
};

static const struct term *stored_address(struct activation *it, const struct operation *operation) {
    return operation->flow != FLOW_CALL && operation->mnemonic != ZYDIS_MNEMONIC_PUSH &&
                   operation->stored.size == it->function->word
               ? term_of_address(it, operation, &operation->stored)
               : NULL;
}

static bool leaves_function(const struct operation *operation) {
    return operation->target.known && operation_is_call(operation);
}

static void add_store(struct trace *trace, struct stores *stores, const struct term *address) {
    const struct term *root = address;
    while (root && root->kind == TERM_LOAD)
        root = root->address;
    if (root && (root->kind == TERM_CONSTANT || root->kind == TERM_ENTRY) && stores->list.count < MOST_STORES)
        ARRAY_APPEND(&trace->arena, &stores->list, address);
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_CALLEE bounds it */
static const struct stores *stores_of(struct store_search *search, uint64_t entry, unsigned depth) {
    struct trace *trace = search->trace;
    struct stores *stores = hash_map_lookup(&search->callees, hash_word(0, entry), NULL, NULL);
    struct module *module = incident_module_at(trace->process->incident, entry);
    if ((stores && stores->depth <= depth) || depth > DEEPEST_CALLEE || !module || module_is_messenger(module) ||
        !trace_spend(trace, 50))
        return stores;
    if (!stores && !hash_map_insert(&search->callees, &trace->arena, hash_word(0, entry),
                                    stores = ARENA_NEW(&trace->arena, struct stores)))
        return NULL;
    *stores = (struct stores){.depth = depth};
    struct activation callee = {.trace = trace,
                                .function = function_decode(trace->process, &trace->arena, entry, entry)};
    if (!callee.function || !trace_spend(trace, callee.function->operations.count) || callee.function->is_unclear ||
        callee.function->operations.count > LARGEST_CALLEE)
        return stores;
    for (size_t i = 0; i < callee.function->operations.count; i++) {
        const struct operation *operation = callee.function->operations.items[i];
        const struct stores *inner =
            leaves_function(operation) ? stores_of(search, operation->target.value, depth + 1) : NULL;
        add_store(trace, stores, stored_address(&callee, operation));
        for (size_t j = 0; inner && j < inner->list.count; j++)
            add_store(trace, stores, term_in_caller(&callee, operation, inner->list.items[j]));
    }
    return stores;
}

static bool is_reread(struct activation *it, const struct term *address, const struct rereads *rereads) {
    struct optional value = term_value(it, address);
    for (size_t i = 0; i < rereads->count; i++)
        if (optional_is(value, rereads->addresses[i]))
            return true;
    return false;
}

bool stores_overwrite(struct store_search *search, struct activation *it, const struct operation *operation,
                      const struct rereads *rereads) {
    const struct stores *inner = leaves_function(operation) ? stores_of(search, operation->target.value, 1) : NULL;
    for (size_t i = 0; inner && i < inner->list.count; i++)
        if (is_reread(it, term_in_caller(it, operation, inner->list.items[i]), rereads))
            return true;
    return is_reread(it, stored_address(it, operation), rereads);
}
