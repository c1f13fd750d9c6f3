#include "base/ascii.h"
#include "support/unit.h"

#include "base/path.h"
#include "knowledge/base.h"
#include "os/file.h"

#include <stdlib.h>

static void load_file(struct knowledge *knowledge, const char *path) {
    struct file_view file;
    struct arena arena = {0};
    assert_int_equal(file_map(path, &file), FILE_OK);
    const char *error = knowledge_load(knowledge, &arena, path, file.bytes);
    if (error)
        fail_msg("%s", error);
    file_close(&file);
    arena_deinit(&arena);
}

static struct known_module look_up(const struct knowledge *knowledge, const char *path) {
    struct known_module known = {0};
    (void)knowledge_module(knowledge, &(struct module){.name = path, .path = path}, &known);
    return known;
}

TEST(a_version_1_file_describes_modules) {
    struct knowledge *knowledge = knowledge_create();
    load_file(knowledge, "tests/data/knowledge-version-1.yaml");
    assert_int_equal(look_up(knowledge, "KILN_core.DLL").category, CATEGORY_OWN);
    assert_string_equal(look_up(knowledge, "glaze12").vendor, "Kiln Software");
    assert_int_equal(look_up(knowledge, "glazed.dll").category, CATEGORY_UNKNOWN);
    assert_int_equal(look_up(knowledge, "c:\\program files\\kiln\\plugins\\a.dll").category, CATEGORY_OWN);
    assert_int_equal(look_up(knowledge, "C:\\Program Files\\Kiln\\msvcp140.dll").category, CATEGORY_RUNTIME);
    assert_int_equal(look_up(knowledge, "version.dll").category, CATEGORY_LIBRARY);
    assert_int_equal(look_up(knowledge, "deskwatch64.dll").traits, TRAIT_JIT | TRAIT_CRASH_REPORTER);
    assert_string_equal(look_up(knowledge, "deskwatch64.dll").advice, "Ask the help desk to exclude Kiln.");
    knowledge_destroy(knowledge);
}

/* Breaks one of the conditions of the fixture's issue, or none for 0. */
static size_t count_issues(const struct knowledge *knowledge, int broken) {
    struct module culprit = {.name = broken == 1 ? "kiln_print" : "kiln_export"};
    culprit.version = broken == 10 ? optional_of(0)
                                   : version_parse(broken == 2   ? "4.2"
                                                   : broken == 3 ? "3.9"
                                                                 : "4.1.7");
    culprit.timestamp = optional_of(1709251200); /* 2024-03-01 */
    struct module heap = {.name = broken == 4 ? "user32" : "ntdll"};
    struct module core = {.name = "kiln_core"};
    struct module watcher = {.name = "deskwatch64.dll", .unloaded = broken == 5};
    struct module *modules[] = {&watcher};
    struct frame frames[] = {{.module = &heap},
                             {.module = &culprit, .function = broken == 6 ? "Page::~Page" : "Document::~Document()"},
                             {.module = &core, .trust = broken == 7 ? TRUST_SCAN : TRUST_UNWIND_INFO}};
    struct incident incident = {
        .code = optional_of(broken == 8 ? 0xc0000409 : 0xc0000005),
        .process = broken == 9 ? "other.exe" : "kiln.exe",
        .modules = {.items = modules, .count = COUNT_OF(modules)},
        .stack.frames = {.items = frames, .count = COUNT_OF(frames)},
    };
    struct known_issue issues[2];
    return knowledge_issues(knowledge, &incident, &(struct verdict){.culprit = &culprit}, false, issues,
                            COUNT_OF(issues));
}

TEST(a_version_1_issue_needs_every_condition) {
    struct knowledge *knowledge = knowledge_create();
    load_file(knowledge, "tests/data/knowledge-version-1.yaml");
    load_file(knowledge, "tests/data/knowledge-version-1.yaml");
    for (int broken = 0; broken <= 10; broken++)
        assert_int_equal(count_issues(knowledge, broken), broken == 0);
    knowledge_destroy(knowledge);
}

static void assert_same_text(const struct knowledge_base *left, uint32_t left_text, const struct knowledge_base *right,
                             uint32_t right_text) {
    assert_string_equal(left->modules.text + left_text, right->modules.text + right_text);
}

static size_t compare_labels(const struct knowledge_base *file, struct labels labels,
                             const struct knowledge_base *built, struct labels all) {
    for (const struct label *label = labels.items; label != NULL && label < labels.items + labels.count; label++) {
        const struct label *twin = all.items;
        while (strcmp(built->modules.text + twin->key, file->modules.text + label->key) != 0 ||
               strcmp(built->modules.text + twin->extension, file->modules.text + label->extension) != 0)
            if (++twin == all.items + all.count)
                fail_msg("%s is not compiled in", file->modules.text + label->key);
        const struct knowledge_product *left = &file->products[label->value];
        const struct knowledge_product *right = &built->products[twin->value];
        assert_true(left->category == right->category && left->traits == right->traits);
        assert_same_text(file, left->vendor, built, right->vendor);
        assert_same_text(file, left->product, built, right->product);
        assert_same_text(file, left->advice, built, right->advice);
    }
    return labels.count;
}

static void compare_issue(const struct knowledge_base *file, const struct knowledge_issue *left,
                          const struct knowledge_base *built, const struct knowledge_issue *right) {
    assert_same_text(file, left->id, built, right->id);
    assert_same_text(file, left->summary, built, right->summary);
    assert_same_text(file, left->fix, built, right->fix);
    assert_same_text(file, left->source, built, right->source);
    for (size_t i = 0; i < CONDITION_COUNT; i++)
        for (uint32_t at = 0, length = 1; length; at += length + 1) {
            assert_same_text(file, left->conditions[i] + at, built, right->conditions[i] + at);
            length = (uint32_t)strlen(file->modules.text + left->conditions[i] + at);
        }
    assert_int_equal(left->version_from, right->version_from);
    assert_int_equal(left->version_below, right->version_below);
    assert_int_equal(left->built_before, right->built_before);
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const struct file_entry *)left)->name, ((const struct file_entry *)right)->name);
}

TEST(the_built_in_files_load_and_agree_with_the_compiled_tables) {
    struct arena arena = {0};
    struct file_listing listing = {0};
    assert_int_equal(file_list(&arena, "data/knowledge", &listing), FILE_OK);
    qsort(listing.entries.items, listing.entries.count, sizeof(struct file_entry), by_name);
    struct knowledge *knowledge = knowledge_create();
    struct knowledge_base built = knowledge_base_built_in();
    size_t labels = 0;
    size_t issues = 0;
    for (size_t i = 0; i < listing.entries.count; i++) {
        const char *name = listing.entries.items[i].name;
        if (strcmp(path_extension(name), ".yaml") != 0 || strcmp(name, "functions.yaml") == 0 ||
            strcmp(name, "settings.yaml") == 0)
            continue;
        struct knowledge_base file;
        load_file(knowledge, path_join(&arena, "data/knowledge", name));
        assert_true(knowledge_base_at(knowledge, 0, &file));
        labels += compare_labels(&file, file.modules.names, &built, built.modules.names);
        labels += compare_labels(&file, file.modules.patterns, &built, built.modules.patterns);
        labels += compare_labels(&file, file.paths, &built, built.paths);
        for (size_t issue = 0; issue < file.issue_count; issue++)
            compare_issue(&file, &file.issues[issue], &built, &built.issues[issues++]);
    }
    assert_int_equal(labels, built.modules.names.count + built.modules.patterns.count + built.paths.count);
    assert_false(built.issues[issues].fix); /* the settings follow */
    knowledge_destroy(knowledge);
    arena_deinit(&arena);
}

static void assert_refused(const char *yaml, const char *expected) {
    struct knowledge *knowledge = knowledge_create();
    struct arena arena = {0};
    const char *error = knowledge_load(knowledge, &arena, "f", text_slice(yaml));
    assert_non_null(error);
    assert_contains(error, expected);
    assert_int_equal(knowledge->bases.count, 0);
    arena_deinit(&arena);
    knowledge_destroy(knowledge);
}

#define MODULE "version: 1\nmodules:\n- names: a.dll\n"
#define ISSUE "version: 1\nissues:\n- {id: a, summary: b, fix: c,\n  "

TEST(a_mistake_is_reported_with_its_line) {
    assert_refused("", "f:1: the file is empty");
    assert_refused("words", "f:1: expected \"key: value\"");
    assert_refused("modules: []", "f:1: the file must start with \"version: 1\"");
    assert_refused("\nversion: 2", "f:2: version 2 is not known");
    assert_refused("version: 1\n---\nversion: 1", "f:2: a second document");
    assert_refused("version: 1\n\n# \xff", "f:3: not valid YAML");
    assert_refused(MODULE, "f:3: category is missing");
    assert_refused(MODULE "  categry: own", "f:4: unknown key \"categry\"; use one of names, paths, category");
    assert_refused(MODULE "  category: mine", "f:4: unknown category \"mine\"; use one of own, system");
    assert_refused(MODULE "  traits: [heap,\n    fast]", "f:5: unknown trait");
    assert_refused(MODULE "  names: b.dll", "f:4: names is given twice");
    assert_refused(MODULE "  vendor: [a]", "f:4: vendor needs a text");
    assert_refused(MODULE "  paths: *.dll", "f:4: not valid YAML");
    assert_refused("version: 1\nmodules:\n- category: own", "f:3: a module needs names or paths");
    assert_refused(ISSUE "loaded: a}", "f:3: an issue needs culprit");
    assert_refused(ISSUE "culprit: []}", "f:4: culprit is empty");
    assert_refused(ISSUE "culprit: a/b}", "f:4: culprit takes file names");
    assert_refused(ISSUE "codes: c0000005}", "f:4: \"c0000005\" is not a code");
    assert_refused(ISSUE "version_below: 1.2b}", "f:4: \"1.2b\" is not a version");
    assert_refused(ISSUE "built_before: 2023-02-29}", "f:4: \"2023-02-29\" is not a date");
    assert_refused(ISSUE "codes: 5, version_from: 2}", "f:3: a version or date needs");
    assert_refused(ISSUE "stack: a, version_from: 2, version_below: 2}", "f:3: version_from must be lower");
}

TEST(aliases_and_deep_nesting_are_refused) {
    assert_refused("version: 1\nmodules:\n- &a {names: a, category: own}\n- *a", "f:4: aliases are not allowed");
    struct buffer deep = {0};
    buffer_append_text(&deep, "version: 1\nmodules: ");
    for (size_t i = 0; i < 1000000; i++)
        buffer_append_char(&deep, '[');
    assert_refused(buffer_text(&deep), "f:2: ");
    buffer_deinit(&deep);
}

TEST(a_damaged_file_loads_whole_or_not_at_all) {
    static const char marks[] = "[]{}:,-#*&'\"\n \t0a";
    struct file_view file;
    assert_int_equal(file_map("tests/data/knowledge-version-1.yaml", &file), FILE_OK);
    uint64_t seed = 1;
    for (size_t round = 0; round < 1000; round++) {
        struct buffer text = {0};
        buffer_append(&text, file.bytes.data, file.bytes.size);
        text.data[next_random(&seed) % text.size] = marks[next_random(&seed) % sizeof marks];
        struct knowledge *knowledge = knowledge_create();
        struct arena arena = {0};
        const char *error = knowledge_load(knowledge, &arena, "f", buffer_slice(&text));
        assert_int_equal(knowledge->bases.count, error == NULL);
        assert_true(error ? ascii_matches_exactly(error, "f:#: *") : count_issues(knowledge, 0) <= 1);
        arena_deinit(&arena);
        knowledge_destroy(knowledge);
        buffer_deinit(&text);
    }
    file_close(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_file_describes_modules),
        cmocka_unit_test(a_version_1_issue_needs_every_condition),
        cmocka_unit_test(the_built_in_files_load_and_agree_with_the_compiled_tables),
        cmocka_unit_test(a_mistake_is_reported_with_its_line),
        cmocka_unit_test(aliases_and_deep_nesting_are_refused),
        cmocka_unit_test(a_damaged_file_loads_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
