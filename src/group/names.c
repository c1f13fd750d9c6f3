#include "group/names.h"

#include "base/ascii.h"
#include "base/lanes.h"

#include <string.h>

enum {
    NAME_SIZE = 256,
    SHORTEST_HASH = 6,
    SHORTEST_ATTACHED_NUMBER = 2, /* python311 has a version, and sqlite3 only a name */
};

static const char digits[] = "0123456789";
static const char hex_digits[] = "0123456789abcdef";

static bool is_build_word(const char *word) {
    static const char *const plain[] = {"x86",  "x64",   "amd64", "arm64", "win32", "win64", "i386",
                                        "i686", "32bit", "64bit", "build", "so",    NULL};
    static const char *const before_numbers[] = {"", "v", "b", "r", "rc", "rev", "build", "beta"};
    size_t length = strlen(word);
    size_t letters = strcspn(word, digits);
    bool ends_in_number = letters < length && letters + strspn(word + letters, digits) == length;
    for (size_t i = 0; ends_in_number && i < COUNT_OF(before_numbers); i++)
        if (strlen(before_numbers[i]) == letters && strncmp(word, before_numbers[i], letters) == 0)
            return true;
    bool is_hash = letters < length && length >= SHORTEST_HASH && strspn(word, hex_digits) == length;
    return !length || is_hash || ascii_matches_any(word, plain);
}

static size_t length_without_number(const char *word) {
    size_t length = strlen(word);
    size_t kept = length;
    while (kept && ascii_is_digit(word[kept - 1]))
        kept--;
    return kept && length - kept >= SHORTEST_ATTACHED_NUMBER ? kept : length;
}

const char *names_module(struct arena *arena, const struct module *module) {
    char key[MODULE_KEY_SIZE];
    module_key(module->name, key, sizeof key);
    if (module->category == CATEGORY_SYSTEM || module->category == CATEGORY_HOST)
        return arena_copy(arena, key);
    char name[MODULE_KEY_SIZE];
    size_t length = 0;
    for (char *word = key, *next = NULL; word; word = next) {
        next = strchr(word, '_');
        if (next)
            *next++ = '\0';
        if (word != key && is_build_word(word))
            continue;
        if (word != key)
            name[length++] = '_';
        size_t kept = length_without_number(word);
        memcpy(name + length, word, kept);
        length += kept;
    }
    return arena_copy_n(arena, name, length);
}

static bool starts(const char *text, const char *prefix) {
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* How much at the start of `text` only numbers a part, a lambda or an instance. */
static size_t numbering_at(const char *text) {
    static const char *const endings[] = {".cold",     ".part.", ".isra.", ".constprop", ".llvm.",
                                          ".lto_priv", "$fin$",  "$filt$", "$catch$"};
    static const char *const numbered[] = {"$_", "b__", "d__", "DisplayClass", "`"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (starts(text, endings[i]))
            return strlen(text);
    if (starts(text, "::h") && strlen(text) == strlen("::h") + 16 && strspn(text + 3, hex_digits) == 16)
        return strlen(text);
    for (size_t i = 0; i < COUNT_OF(numbered); i++)
        if (starts(text, numbered[i]) && ascii_is_digit(text[strlen(numbered[i])]))
            return strlen(numbered[i]) + strspn(text + strlen(numbered[i]), "0123456789_'");
    return 0;
}

static bool has_pair(struct lanes here, struct lanes next, const char pair[2]) {
    return lanes_bits(lanes_equal(here, pair[0])) & lanes_bits(lanes_equal(next, pair[1]));
}

/* A short cut for most names: they have only letters, digits, colons and underscores, and no pair of a numbering. */
static bool is_plain(const char *name, size_t length) {
    char padded[NAME_SIZE + LANE_COUNT];
    memset((char *)memcpy(padded, name, length) + length, 'a', LANE_COUNT + 1);
    for (size_t i = 0; i < length; i += LANE_COUNT) {
        struct lanes here = lanes_load(padded + i);
        struct lanes next = lanes_load(padded + i + 1);
        struct lanes letters = lanes_or(lanes_within(here, 'a', 'z'), lanes_within(here, 'A', 'Z'));
        struct lanes plain = lanes_or(letters, lanes_or(lanes_within(here, '0', ':'), lanes_equal(here, '_')));
        if (lanes_bits(plain) != UINT16_MAX || has_pair(here, next, ":h") || has_pair(here, next, "__") ||
            has_pair(here, next, "yC"))
            return false;
    }
    return true;
}

/* And for most of the others. */
static bool is_plain_letter(const char *text) {
    return ascii_is_letter(*text) && *text != 'D' && text[1] != '_';
}

/* How much at the start of `text` is a numbering, or is spelled in several ways and says nothing. */
static size_t filler_at(const char *text) {
    static const char *const fillers[] = {"`anonymous namespace'::", "(anonymous namespace)::", "{anonymous}::"};
    if (is_plain_letter(text))
        return 0;
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        if (starts(text, fillers[i]))
            return strlen(fillers[i]);
    return numbering_at(text);
}

const char *names_function(struct arena *arena, const char *function) {
    char name[NAME_SIZE];
    size_t length = 0;
    size_t depth = 0;
    const char *at = function + strspn(function, "_@");
    size_t whole = strlen(at);
    if (whole && whole < sizeof name && is_plain(at, whole))
        return at;
    while (*at && length + 1 < sizeof name) {
        if (!depth && is_plain_letter(at)) {
            name[length++] = *at++;
            name[length] = '\0';
            continue;
        }
        size_t filler = filler_at(at);
        if (filler) {
            at += filler;
            continue;
        }
        bool is_operator = !ascii_is_letter(*at) && length >= strlen("operator") && !depth &&
                           starts(name + length - strlen("operator"), "operator");
        /* .NET puts the method that holds a lambda in angle brackets, after a dot. */
        bool is_holder = *at == '<' && !depth && length && (name[length - 1] == '.' || name[length - 1] == '+');
        for (size_t run = is_operator ? strspn(at, "<>=-()") : 0; run && length + 1 < sizeof name; run--)
            name[length++] = *at++;
        if (!*at || length + 1 == sizeof name || (!depth && (*at == '(' || *at == '@')))
            break;
        if (*at == '<')
            depth += !is_holder;
        else if (*at == '>')
            depth -= depth > 0;
        else if (!depth)
            name[length++] = *at;
        name[length] = '\0';
        at++;
    }
    while (length && name[length - 1] == ' ')
        length--;
    return length ? arena_copy_n(arena, name, length) : function;
}

/* "Window::OnWndMsg" gives "on_wnd_msg". Returns the length. */
static size_t last_part_in_words(const char *function, char words[2 * NAME_SIZE]) {
    const char *part = function + strlen(function);
    for (part -= part > function; part > function && part[-1] != ':' && part[-1] != '.';)
        part--;
    size_t length = 0;
    for (size_t i = 0; part[i] && i + 1 < NAME_SIZE; i++) {
        if (!ascii_is_letter(part[i]))
            continue;
        bool lower_follows = ascii_is_letter(part[i + 1]) && !ascii_is_upper(part[i + 1]);
        if (length && (!ascii_is_letter(part[i - 1]) ||
                       (ascii_is_upper(part[i]) && (!ascii_is_upper(part[i - 1]) || lower_follows))))
            words[length++] = '_';
        words[length++] = ascii_lower(part[i]);
    }
    return length;
}

static unsigned meaning_of_word(const char *word, size_t length) {
    if (!length || length >= NAMES_WORD_SIZE)
        return 0;
    size_t bucket = length * NAMES_INITIALS + (uint8_t)*word % NAMES_INITIALS;
    for (size_t i = names_bucket_starts[bucket]; i < names_bucket_starts[bucket + 1]; i++)
        if (memcmp(names_words[i].text, word, length) == 0)
            return names_words[i].meaning;
    return 0;
}

unsigned names_meaning(const char *function) {
    char words[2 * NAME_SIZE];
    size_t length = last_part_in_words(function, words);
    unsigned meaning = meaning_of_word(words, length) & NAME_HUB_ALONE ? NAME_HUB : 0;
    const char *dot = strchr(function, '.');
    if (dot)
        meaning |= meaning_of_word(function, (size_t)(dot - function) + 1) & NAME_FRAMEWORK;
    for (size_t before = 0, start = 0, end = 0; start < length; before = start, start = ++end) {
        while (end < length && words[end] != '_')
            end++;
        meaning |= meaning_of_word(words + start, end - start) & (NAME_HUB | NAME_HELPER | NAME_REPORTER);
        if (start)
            meaning |= meaning_of_word(words + before, end - before) & (NAME_HUB | NAME_HELPER);
    }
    return meaning;
}
