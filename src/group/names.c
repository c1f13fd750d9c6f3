#include "group/names.h"

#include "base/ascii.h"
#include "base/bisect.h"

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

/* A short cut for most of any name: a letter that starts neither a numbering nor a filler. */
static bool is_plain(const char *text) {
    return ascii_is_letter(*text) && *text != 'D' && text[1] != '_';
}

/* How much at the start of `text` is a numbering, or is spelled in several ways and says nothing. */
static size_t filler_at(const char *text) {
    static const char *const fillers[] = {"`anonymous namespace'::", "(anonymous namespace)::", "{anonymous}::"};
    if (is_plain(text))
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
    while (*at && length + 1 < sizeof name) {
        if (!depth && is_plain(at)) {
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

/* "Window::OnWndMsg" gives "on_wnd_msg". */
static void last_part_in_words(const char *function, char words[2 * NAME_SIZE]) {
    const char *part = function;
    for (const char *at = function; *at; at++)
        if ((*at == ':' || *at == '.') && at[1])
            part = at + 1;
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
    words[length] = '\0';
}

static int compare_word(const char *listed, const char *word, size_t length) {
    return *listed != *word ? (unsigned char)*listed - (unsigned char)*word : strncmp(listed, word, length);
}

static bool is_listed(struct word_list list, const char *word, size_t length) {
    if (!length || length >= NAMES_WORD_SIZE)
        return false;
    size_t at = 0;
    BISECT(at, list.count, compare_word(list.words[at], word, length) < 0);
    return at < list.count && !compare_word(list.words[at], word, length) && !list.words[at][length];
}

unsigned names_meaning(const char *function) {
    char words[2 * NAME_SIZE];
    last_part_in_words(function, words);
    unsigned meaning = is_listed(names_hub_alone_words, words, strlen(words)) ? NAME_HUB : 0;
    if (strchr(function, '.') && is_listed(names_framework_words, function, strcspn(function, ".") + 1))
        meaning |= NAME_FRAMEWORK;
    for (const char *word = words; *word;) {
        size_t single = strcspn(word, "_");
        size_t pair = word[single] ? single + 1 + strcspn(word + single + 1, "_") : 0;
        if (is_listed(names_hub_words, word, single) || is_listed(names_hub_words, word, pair))
            meaning |= NAME_HUB;
        if (is_listed(names_helper_words, word, single) || is_listed(names_helper_words, word, pair))
            meaning |= NAME_HELPER;
        if (is_listed(names_reporter_words, word, single))
            meaning |= NAME_REPORTER;
        word += single + (word[single] != '\0');
    }
    return meaning;
}
