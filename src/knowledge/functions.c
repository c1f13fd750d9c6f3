#include "knowledge/base.h"
#include "knowledge/waits.h"

#include <string.h>

enum {
    FUNCTION_KEY_SIZE = 256
};

/* Copies the name without its template arguments, parameters, and what follows an @ in _Sleep@4 or memcpy@plt. */
static void copy_bare_name(const char *function, char *key, size_t size) {
    size_t depth = 0;
    function += *function == '@';
    size_t length = strcspn(function, "<(@");
    length = length < size ? length : size - 1;
    memcpy(key, function, length);
    for (function += length; *function && length + 1 < size; function++) {
        if (*function == '<')
            depth++;
        else if (*function == '>' && depth > 0)
            depth--;
        else if (depth == 0 && (*function == '(' || *function == '@'))
            break;
        else if (depth == 0)
            key[length++] = *function;
    }
    while (length > 0 && key[length - 1] == ' ')
        length--;
    key[length] = '\0';
}

/* Compilers split functions into parts, and Windows reaches many through a stub. */
static void drop_suffixes(char *name) {
    static const char parts[][sizeof ".constprop"] = {".cold", ".part.", ".isra.", ".constprop"};
    static const char stubs[][sizeof "Implementation"] = {"Stub", "Implementation"};
    for (size_t i = 0; i < COUNT_OF(parts) && strchr(name, '.'); i++) {
        char *part = strstr(name, parts[i]);
        if (part)
            *part = '\0';
    }
    for (size_t i = 0; i < COUNT_OF(stubs); i++) {
        size_t length = strlen(name);
        size_t stub_length = strlen(stubs[i]);
        if (length > stub_length && strcmp(name + length - stub_length, stubs[i]) == 0)
            name[length - stub_length] = '\0';
    }
}

/* Skips a return type, underscores and glibc's prefix for internal calls. Zw and Nt name the same system calls. */
static char *drop_prefixes(char *name) {
    char *space = strrchr(name, ' ');
    if (space && !strstr(name, "operator") && !strchr(name, '`'))
        name = space + 1;
    name += strspn(name, "_.");
    if (strncmp(name, "GI_", strlen("GI_")) == 0)
        name += strlen("GI") + strspn(name + strlen("GI"), "_");
    if (name[0] == 'Z' && name[1] == 'w') {
        name[0] = 'N';
        name[1] = 't';
    }
    return name;
}

static bool add_roles(const struct label *label, bool exact, void *roles) {
    (void)exact;
    *(role_set *)roles |= label->value;
    return false;
}

role_set knowledge_function_roles(const char *function) {
    if (!function)
        return 0;
    char key[FUNCTION_KEY_SIZE] = "";
    copy_bare_name(function, key, sizeof key);
    drop_suffixes(key);
    role_set roles = 0;
    struct name_index functions = knowledge_functions();
    name_index_visit(&functions, drop_prefixes(key), add_roles, &roles);
    return roles;
}

static bool take_first(const struct label *label, bool exact, void *found) {
    (void)exact;
    *(const struct label **)found = label;
    return true;
}

const struct wait_function *knowledge_wait_function(const char *function) {
    if (!function)
        return NULL;
    char key[FUNCTION_KEY_SIZE] = "";
    copy_bare_name(function, key, sizeof key);
    drop_suffixes(key);
    const struct label *label = NULL;
    struct wait_table table = knowledge_wait_table();
    name_index_visit(&table.index, drop_prefixes(key), take_first, (void *)&label);
    return label ? &table.functions[label->value] : NULL;
}

enum {
    REPEATS_SOUGHT = 4,
};

static bool name_is_believed(const struct frame *frame) {
    return frame->function && !(frame->doubtful && frame->function_offset.value > FARTHEST_BELIEVED_EXPORT);
}

role_set knowledge_frame_roles(const struct frame *frame) {
    return name_is_believed(frame) ? knowledge_function_roles(frame->function) : 0;
}

/* A recursion repeats a few names thousands of times. */
static role_set roles_at(const struct frame *frames, size_t depth) {
    const struct frame *frame = &frames[depth];
    if (!name_is_believed(frame))
        return 0;
    for (size_t back = 1; back <= depth && back <= REPEATS_SOUGHT; back++) {
        const struct frame *earlier = &frames[depth - back];
        if (earlier->function && !earlier->doubtful && strcmp(earlier->function, frame->function) == 0)
            return earlier->roles;
    }
    return knowledge_function_roles(frame->function);
}

void knowledge_give_roles(struct stack *stack) {
    for (size_t i = 0; i < stack->frames.count; i++)
        stack->frames.items[i].roles = roles_at(stack->frames.items, i);
}
