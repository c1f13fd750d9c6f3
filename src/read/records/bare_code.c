/* An exit code or exception code by itself, in a log or in prose, in hex or decimal. Logs are full of numbers and of
 * harmless statuses, so only the codes that end a process count, and others only where the line says that one did. */
#include "read/records/bare_code.h"
#include "read/text/dialects.h"

#include "base/ascii.h"
#include "base/path.h"
#include "codes/codes.h"
#include "read/records/event.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_LONG_NUMBERS = 3, /* more make it a dump of memory or registers */
    LONG_NUMBER = 7,
    LONGEST_NAME = 32,
};

static bool is_fatal(uint64_t code, bool is_ending) {
    const uint32_t closed_by_user = 0xC000013A;
    const uint32_t deliberate[] = {0x80000003, 0x40000015};
    struct code known;
    if (shape_is_fatal_code(code))
        return true;
    return is_ending && code != closed_by_user &&
           (code == deliberate[0] || code == deliberate[1] || load_problem_of_status(code) == LOAD_OLD_FRAMEWORK ||
            (code >> 28 == 0xC && code_by_value(CODE_NTSTATUS, (uint32_t)code, &known)));
}

/* Part of a GUID, of an address with a backtick or of a file's name; an offset; or a register's value. */
static bool is_part(const char *line, struct span word) {
    const char *at = word.start;
    const char *end = span_end(word);
    return (at > line && (strchr("+\\/", at[-1]) || (at[-1] == '`' && at - line > 1 && ascii_hex_value(at[-2]) >= 0) ||
                          (at[-1] == '-' && at - line > 1 && at[-2] != ' '))) ||
           (*end && strchr("-`.", *end) && shape_is_word_character(end[1])) ||
           (at - line > 2 && at[-1] == '=' && strchr("xipXIP", at[-2]));
}

/* "STATUS_STACK_OVERFLOW count: 0" */
static bool never_happened(struct span word) {
    const char *rest = span_end(word);
    static const char *const tallies[] = {" count", " total", " occurrences", " hits", ""};
    for (size_t i = 0; i < COUNT_OF(tallies); i++)
        if (scan(scan(rest, tallies[i]), " : 0%$") || scan(scan(rest, tallies[i]), " = 0%$"))
            return true;
    return false;
}

static bool tells_of_ending(struct text *text) {
    static const char *const endings[] = {
        "exit",  "return code", "returned", "start correctly", "initialize properly", "exception",
        "crash", "terminated",  NULL};
    const char *line = text_at(text, 0);
    bool is_wrapped = *line == '(' || ascii_starts_with(line, "correctly");
    return shape_phrase(is_wrapped ? text_passage(text, -1, 2) : line, endings) != NULL;
}

/* Programs' own handlers often leave the STATUS_ or EXCEPTION_ off a name. */
static struct optional code_of_short_name(struct text *text, struct span word) {
    static const char *const starts[] = {"STATUS_", "EXCEPTION_"};
    if (word.length > LONGEST_NAME || !memchr(word.start, '_', word.length) ||
        strspn(word.start, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != word.length)
        return (struct optional){0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        char name[sizeof "EXCEPTION_" + LONGEST_NAME];
        (void)snprintf(name, sizeof name, "%s%.*s", starts[i], (int)word.length, word.start);
        struct optional code = shape_exception_code(span_of(name));
        if (is_fatal(code.value, false) && (tells_of_ending(text) || scan_value(text_at(text, 0)) == word.start))
            return code;
    }
    return (struct optional){0};
}

/* The words around a code are looked at only once there is one. */
static struct optional search_line(struct text *text) {
    const char *line = text_at(text, 0);
    struct optional found = {0};
    int long_numbers = 0;
    for (const char *at = line; *at; at += *at != '\0') {
        struct span word = {at, *at == '-' && ascii_is_digit(at[1])};
        while (shape_is_word_character(at[word.length]))
            word.length++;
        at += word.length - (word.length && at[word.length] == '-');
        if (word.length < LONG_NUMBER)
            continue;
        long_numbers += ascii_hex_value(word.start[word.length - 1]) >= 0 && scan_hex_digits(word.start) >= LONG_NUMBER;
        struct optional code = is_fatal(found.value, false) ? (struct optional){0} : shape_exception_code(word);
        if (!code.known && !found.known)
            code = code_of_short_name(text, word);
        if (code.known && is_fatal(code.value, !found.known) && !is_part(line, word) && !never_happened(word))
            found = code;
    }
    bool stands_alone = is_fatal(found.value, false) && long_numbers <= MOST_LONG_NUMBERS;
    return found.known && (stands_alone || tells_of_ending(text)) ? found : (struct optional){0};
}

struct optional bare_code_find(struct text *text) {
    if (text->searched.line != text_at(text, 0) || text->searched.passed != lines_passed(text->lines)) {
        text->searched.code = search_line(text);
        text->searched.line = text_at(text, 0);
        text->searched.passed = lines_passed(text->lines);
    }
    return text->searched.code;
}

static bool is_end_of_snap(struct text *text) {
    const char *passage = text_passage(text, -2, 3);
    return strstr(passage, " - Ldr") && ascii_find(passage, "status");
}

bool bare_code_is_harmless(struct text *text) {
    static const char *const harmless[] = {
        "first chance", "first-chance",       "Ldr", "LDR:", "==", "#define", "case ", "GetProcAddress", "fixme:",
        "trace:",       "debugger extension", NULL};
    return shape_phrase(text_at(text, 0), harmless) || is_end_of_snap(text);
}

static bool read_code(struct text *text) {
    struct optional code = bare_code_find(text);
    if (!code.known || bare_code_is_harmless(text))
        return false;
    struct incident *incident = text_begin(text, OBSERVATION_MENTION, INCIDENT_LOAD_FAILURE);
    bool did_not_start = !is_fatal(code.value, false) && ascii_find(text_passage(text, -1, 2), "start correctly");
    if (load_problem_of_status(code.value) || did_not_start) {
        incident->code = code;
        incident->exception.line = text_number(text, 0);
    } else {
        text_set_exception(text, code.value, text_number(text, 0));
    }
    /* Only a dialog's title is sure to name the program that failed. */
    struct span program = shape_program(text_passage(text, -2, 3));
    if (program.length && scan(span_end(program), " - "))
        incident->process = path_name(span_copy(text->arena, program));
    event_set_time_from_header(text);
    return true;
}

const struct dialect dialect_bare_code = {"error code",
                                          (const char *const[]){"c0000",
                                                                "c00d000",
                                                                "e0000000",
                                                                "e0000f0d",
                                                                "e00d0000",
                                                                "eedfade",
                                                                "0x80000003",
                                                                "-000000000",
                                                                " 0000000000 ",
                                                                " 0000000000)",
                                                                " 0000000000.",
                                                                " 0000000000,",
                                                                " 0000000000`",
                                                                " 0000000000\"",
                                                                " 0000000000'",
                                                                "`0000000000",
                                                                "'0000000000",
                                                                "\"0000000000",
                                                                "=0000000000",
                                                                "(0000000000)",
                                                                ":0000000000",
                                                                "^0000000000 ",
                                                                " 00000000000000000000",
                                                                "STATUS_",
                                                                "EXCEPTION_",
                                                                "_VIOLATION",
                                                                "_OVERFLOW",
                                                                "_OVERRUN",
                                                                "_INSTRUCTION",
                                                                "_CORRUPTION",
                                                                "_BY_ZERO",
                                                                NULL},
                                          read_code, DIALECT_IS_GENERAL};
