#include "read/records/dotnet_message.h"

#include "base/ascii.h"
#include "read/records/shapes.h"

#include <string.h>

struct span dotnet_message_type(const char *text) {
    const char *const word = "Exception";
    for (const char *at = text ? strstr(text, word) : NULL; at; at = strstr(at + 1, word)) {
        const char *end = at + strlen(word);
        const char *start = at;
        while (start > text && (ascii_is_letter_or_digit(start[-1]) || strchr("._+", start[-1])))
            start--;
        if (memchr(start, '.', (size_t)(at - start)) && ascii_is_upper(*start) && (!*end || strchr(" :'\"<", *end)))
            return span_between(start, end);
    }
    return (struct span){0};
}

/* "Name, Version=1.0.0.0, Culture=neutral", or a path. */
static void name_assembly(struct arena *arena, struct span quoted, struct load_fault *fault) {
    const char *name = span_copy(arena, quoted);
    struct span version = {0};
    fault->managed = true;
    if (!name)
        return;
    if (scan(name, "%*Version=%s,", &version))
        fault->version = span_copy(arena, version);
    const char *path = scan(name, "file:///");
    fault->module = path ? path : arena_copy_n(arena, name, strcspn(name, ","));
}

void dotnet_message_add_load_fault(struct arena *arena, struct records *records, struct span type, const char *message,
                                   uint32_t line) {
    struct load_fault fault = {.line = line};
    struct span quoted = shape_quoted(message);
    if (quoted.length && dotnet_message_type(quoted.start).length &&
        dotnet_message_type(quoted.start).start < span_end(quoted) && memchr(quoted.start, ' ', quoted.length))
        quoted = shape_quoted(quoted.start); /* the whole message is in quotes */
    struct optional error = shape_win32_error(message);
    bool names_assembly =
        quoted.length && (ascii_find(message, "or assembly") || ascii_find(message, "PublicKeyToken="));
    if (span_ends_with(type, "DllNotFoundException")) {
        fault.problem = load_problem_of_win32(error.value) ? load_problem_of_win32(error.value) : LOAD_MISSING;
        fault.module = span_copy(arena, quoted);
        fault.or_dependency = true;
    } else if (span_ends_with(type, "EntryPointNotFoundException") && quoted.length) {
        fault.problem = LOAD_MISSING_EXPORT;
        fault.symbol = span_copy(arena, quoted);
        fault.module = span_copy(arena, shape_quoted(span_end(quoted) + 1));
    } else if (ascii_find(message, "runtime newer")) {
        fault.problem = LOAD_OLD_FRAMEWORK;
    } else if (ascii_find(message, "Mixed mode assembly")) {
        fault.problem = LOAD_MIXED_FRAMEWORK;
    } else if (span_ends_with(type, "BadImageFormatException") ||
               (names_assembly && ascii_find(message, "incorrect format"))) {
        fault.problem = LOAD_WRONG_ARCHITECTURE;
        fault.or_dependency = true;
        name_assembly(arena, quoted, &fault);
    } else if (names_assembly && (!span_ends_with(type, "FileLoadException") || ascii_find(message, "80131040"))) {
        fault.problem = LOAD_MISSING;
        fault.or_dependency = ascii_find(message, "dependencies") != NULL;
        name_assembly(arena, quoted, &fault);
    }
    if (fault.problem)
        records_add_load_fault(arena, records, fault);
}
