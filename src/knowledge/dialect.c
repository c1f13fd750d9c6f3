#include "knowledge/dialect.h"

#include "knowledge/base.h"

enum {
    SHORTEST_TRIGGER = 4,
    LONGEST_PATTERN = 200,
};

const char *const dialect_key_names[DIALECT_KEY_COUNT] = {
    "header", "unless", "near",  "then",     "fields", "thread",   "frames", "source", "modules",
    "skip",   "end",    "chain", "handlers", "name",   "triggers", "kind",   "role",   "runtime",
    "order",  "gap",    "code",  "check",    "cause",  "summary",  "advice"};

bool knowledge_dialect_at(const struct knowledge *knowledge, size_t index, struct dialect_description *description) {
    struct knowledge_base base;
    for (size_t i = 0; knowledge_base_at(knowledge, i, &base); i++) {
        if (index >= base.dialect_count) {
            index -= base.dialect_count;
            continue;
        }
        for (size_t key = 0; key < DIALECT_KEY_COUNT; key++)
            description->keys[key] = knowledge_base_text(&base, base.dialects[index].keys[key]);
        return true;
    }
    return false;
}

enum capture capture_at(const char *pattern, const char **rest) {
    static const char names[CAPTURE_NONE][sizeof "expression}"] = {
        "code}", "stop}", "address}", "target}",     "offset}",  "base}",      "end}",     "parameter}", "hex}",
        "line}", "pid}",  "n}",       "access}",     "type}",    "module}",    "culprit}", "process}",   "function}",
        "file}", "site}", "message}", "expression}", "version}", "component}", "*}",       "$}"};
    for (size_t i = 0; *pattern == '{' && i < CAPTURE_NONE; i++) {
        size_t length = 0;
        while (names[i][length] && names[i][length] == pattern[1 + length])
            length++;
        if (!names[i][length]) {
            *rest = pattern + 1 + length;
            return (enum capture)i;
        }
    }
    return CAPTURE_NONE;
}

static const char *word_of(enum dialect_key key, int index) {
    static const char *const roles[] = {"detail", "report", "context", "reason", "last-resort", NULL};
    static const char *const orders[] = {"latest-first", "latest-last", NULL};
    static const char *const kinds[] = {
        "crash",          "hang",           "load-failure", "bugcheck", "service-failure",
        "hardware-error", "device-failure", "snapshot",     NULL};
    static const char *const runtimes[] = {"native", "dotnet", "java", "python", "node", NULL};
    if (key == DIALECT_CAUSE)
        return index < CAUSE_COUNT ? cause_name((enum cause)index) : NULL;
    return (key == DIALECT_ROLE    ? roles
            : key == DIALECT_ORDER ? orders
            : key == DIALECT_KIND  ? kinds
                                   : runtimes)[index];
}

int dialect_word(const struct dialect_description *description, enum dialect_key key) {
    const char *word = description->keys[key];
    for (int i = 0; word && word_of(key, i); i++)
        if (strcmp(word, word_of(key, i)) == 0)
            return i;
    return word ? -1 : 0;
}

const char *pattern_longest_literal(const char *pattern, size_t *length) {
    const char *longest = pattern;
    *length = 0;
    for (const char *at = pattern; *at;) {
        if (capture_at(at, &at) != CAPTURE_NONE)
            continue;
        at += strspn(at, " ");
        const char *end = at + (*at == '{' && capture_at(at, &(const char *){NULL}) == CAPTURE_NONE);
        end += strcspn(end, "{");
        size_t size = (size_t)(end - at);
        while (size && at[size - 1] == ' ')
            size--;
        if (size > *length) {
            *length = size;
            longest = at;
        }
        at = end;
    }
    return longest;
}

static const char *pattern_fault(struct arena *arena, const char *pattern, bool needs_trigger) {
    size_t length = 0;
    (void)pattern_longest_literal(pattern, &length);
    if (strlen(pattern) > LONGEST_PATTERN)
        return arena_printf(arena, "a pattern may have %d bytes", LONGEST_PATTERN);
    if (needs_trigger && length < SHORTEST_TRIGGER)
        return arena_printf(arena, "the header \"%s\" needs %d plain characters in a row, or triggers", pattern,
                            SHORTEST_TRIGGER);
    for (const char *at = strchr(pattern, '{'); at; at = strchr(at + 1, '{'))
        if (at[1] >= 'a' && at[1] <= 'z' && capture_at(at, &(const char *){NULL}) == CAPTURE_NONE)
            return arena_printf(arena, "\"%s\" has a {name} that is not known", pattern);
    return NULL;
}

const char *dialect_fault(struct arena *arena, const struct dialect_description *description) {
    static const enum dialect_key choices[] = {DIALECT_KIND, DIALECT_ROLE, DIALECT_RUNTIME, DIALECT_ORDER,
                                               DIALECT_CAUSE};
    const char *const *keys = description->keys;
    if (!keys[DIALECT_NAME] || !keys[DIALECT_HEADER])
        return "a dialect needs a name and a header";
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (dialect_word(description, choices[i]) < 0)
            return arena_printf(arena, "\"%s\" is no %s", keys[choices[i]], dialect_key_names[choices[i]]);
    for (enum dialect_key key = DIALECT_GAP; key <= DIALECT_CODE; key++)
        if (keys[key] && !knowledge_parse_code(keys[key]).known)
            return arena_printf(arena, "%s takes a number", dialect_key_names[key]);
    const char *fault = NULL;
    for (size_t key = 0; key < DIALECT_NAME; key++)
        for (const char *pattern = keys[key]; !fault && pattern && *pattern; pattern = next_in_run(pattern))
            fault = pattern_fault(arena, pattern, key == DIALECT_HEADER && !keys[DIALECT_TRIGGERS]);
    return fault;
}
