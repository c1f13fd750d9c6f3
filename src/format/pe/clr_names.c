#include "format/pe/clr_names.h"

#include "base/utf.h"
#include "format/demangle/demangle.h"

#include <stdlib.h>

enum {
    DEEPEST_NESTING = 16,
    MOST_PARAMETERS = 32,
    MOST_ATTRIBUTES = 64,
    AGGRESSIVE_INLINING = 0x100,
};

/* Columns. */
enum {
    TYPE_NAME = 1,
    TYPE_NAMESPACE = 2,
    TYPE_METHODS = 5,
    METHOD_IMPL_FLAGS = 1,
    METHOD_NAME = 3,
    NESTED_CLASS = 0,
    NESTED_ENCLOSING = 1,
    GENERIC_OWNER = 2,
    GENERIC_NAME = 3,
};

static const char *text_of(struct arena *arena, const struct clr_metadata *metadata, struct clr_row row,
                           unsigned column) {
    return utf8_copy(arena, clr_string(metadata, row, column));
}

/* "<K, V>" for the owner's last `most` generic parameters: a nested type repeats those of the types around it. */
static const char *parameters_of(struct arena *arena, const struct clr_metadata *metadata, struct clr_row owner,
                                 unsigned long most) {
    uint32_t key = owner.number << 1 | (owner.table == CLR_METHOD_DEF);
    struct clr_row row = clr_search(metadata, CLR_GENERIC_PARAM, GENERIC_OWNER, key);
    uint32_t end = clr_search(metadata, CLR_GENERIC_PARAM, GENERIC_OWNER, key + 1).number;
    if (end < row.number || end - row.number > MOST_PARAMETERS)
        return "";
    if (end - row.number > most)
        row.number = end - (uint32_t)most;
    const char *text = "";
    for (; row.number < end; row.number++)
        text = arena_printf(arena, "%s%s%s%s", text, *text ? ", " : "<", text_of(arena, metadata, row, GENERIC_NAME),
                            row.number + 1 == end ? ">" : "");
    return text;
}

const char *clr_type_name(struct arena *arena, const struct clr_metadata *metadata, uint32_t type) {
    const char *name = "";
    for (unsigned depth = 0; depth < DEEPEST_NESTING; depth++) {
        struct clr_row row = {CLR_TYPE_DEF, type};
        const char *own = text_of(arena, metadata, row, TYPE_NAME);
        if (!*own)
            return NULL;
        size_t length = strcspn(own, "`");
        name = arena_printf(arena, "%.*s%s%s%s", (int)length, own,
                            own[length] ? parameters_of(arena, metadata, row, strtoul(own + length + 1, NULL, 10)) : "",
                            *name ? "." : "", name);
        struct clr_row nesting = clr_search(metadata, CLR_NESTED_CLASS, NESTED_CLASS, type);
        if (clr_number(metadata, nesting, NESTED_CLASS) != type) {
            const char *space = text_of(arena, metadata, row, TYPE_NAMESPACE);
            return *space ? arena_printf(arena, "%s.%s", space, name) : name;
        }
        type = clr_number(metadata, nesting, NESTED_ENCLOSING);
    }
    return NULL;
}

uint32_t clr_method_owner(const struct clr_metadata *metadata, uint32_t method) {
    if (!method || method > metadata->tables[CLR_METHOD_DEF].rows)
        return 0;
    return clr_search(metadata, CLR_TYPE_DEF, TYPE_METHODS, method + 1).number - 1;
}

const char *clr_method_name(struct arena *arena, const struct clr_metadata *metadata, uint32_t method) {
    struct clr_row row = {CLR_METHOD_DEF, method};
    const char *type = clr_type_name(arena, metadata, clr_method_owner(metadata, method));
    const char *name = text_of(arena, metadata, row, METHOD_NAME);
    if (!type || !*name)
        return NULL;
    return demangle_dotnet(
        arena, arena_printf(arena, "%s.%s%s", type, name, parameters_of(arena, metadata, row, MOST_PARAMETERS)));
}

static bool has_hiding_attribute(const struct clr_metadata *metadata, uint32_t key) {
    struct clr_row row = clr_search(metadata, CLR_CUSTOM_ATTRIBUTE, ATTRIBUTE_PARENT, key);
    for (unsigned i = 0; i < MOST_ATTRIBUTES && clr_number(metadata, row, ATTRIBUTE_PARENT) == key; i++, row.number++) {
        struct clr_row constructor = clr_link(metadata, row, ATTRIBUTE_CONSTRUCTOR);
        struct clr_row type = constructor.table == CLR_MEMBER_REF
                                  ? clr_link(metadata, constructor, MEMBER_REF_CLASS)
                                  : (struct clr_row){CLR_TYPE_DEF, clr_method_owner(metadata, constructor.number)};
        if ((type.table == CLR_TYPE_DEF || type.table == CLR_TYPE_REF) &&
            slice_spells(clr_string(metadata, type, TYPE_NAME), "StackTraceHiddenAttribute"))
            return true;
    }
    return false;
}

bool clr_method_is_hidden(const struct clr_metadata *metadata, uint32_t method) {
    enum {
        TAG_BITS = 5,
        TYPE_TAG = 3,
    };
    return (clr_number(metadata, (struct clr_row){CLR_METHOD_DEF, method}, METHOD_IMPL_FLAGS) & AGGRESSIVE_INLINING) ||
           has_hiding_attribute(metadata, method << TAG_BITS) ||
           has_hiding_attribute(metadata, clr_method_owner(metadata, method) << TAG_BITS | TYPE_TAG);
}
