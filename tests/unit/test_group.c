#include "support/unit.h"

#include "group/groups.h"
#include "group/names.h"

enum {
    ROUNDS = 40,
    REPORTS = 30,
};

TEST(modules_lose_their_builds_but_keep_their_names) {
    static const char *const cases[][2] = {
        {"Codec-2.1.4417_x64.dll", "codec"}, {"codec_v3_x86", "codec"},        {"codec64.dll", "codec"},
        {"codec-9f3c2ab1.dll", "codec"},     {"python311.dll", "python"},      {"sqlite3.dll", "sqlite3"},
        {"codec_core.dll", "codec_core"},    {"codec_facade", "codec_facade"}, {"7z.dll", "7z"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(names_module(&arena, &(struct module){.name = cases[i][0]}), cases[i][1]);
    assert_string_equal(names_module(&arena, &(struct module){.name = "d3d11.dll", .category = CATEGORY_SYSTEM}),
                        "d3d11");
    arena_deinit(&arena);
}

TEST(functions_lose_what_a_rebuild_changes) {
    static const char *const cases[][2] = {
        {"_decode@12", "decode"},
        {"decode.cold.1", "decode"},
        {"Queue<Frame<char> >::pop(int) const", "Queue::pop"},
        {"`anonymous namespace'::step", "step"},
        {"Path::operator<<", "Path::operator<<"},
        {"Job::operator()", "Job::operator()"},
        {"App.Form.<Load>b__3_0", "App.Form.Load"},
        {"app::run::h0123456789abcdef", "app::run"},
        {"<>", "<>"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(names_function(&arena, cases[i][0]), cases[i][1]);
    arena_deinit(&arena);
}

TEST(only_whole_words_give_a_name_its_meaning) {
    static const struct {
        const char *name;
        unsigned meaning;
    } cases[] = {
        {"Frame::OnWndMsg", NAME_HUB},
        {"Task::Run", NAME_HUB},
        {"Task::RunReady", 0},
        {"Dispatcher::Parse", 0},
        {"fast_copy", NAME_HELPER},
        {"copyright", 0},
        {"domain", 0},
        {"ReportFatal", NAME_REPORTER},
        {"System.Linq.First", NAME_FRAMEWORK},
        {"Systems.First", 0},
        {"", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(names_meaning(cases[i].name), cases[i].meaning);
}

/* A saved report, with a short stack from so few functions that many are joined. */
static const char *random_report(struct arena *arena, uint64_t *seed, size_t number) {
    struct buffer text = {0};
    buffer_printf(&text, "{\"schema\":1,\"input\":{\"path\":\"%zu\"},\"incidents\":[{\"kind\":\"crash\",\"stack\":[",
                  number);
    uint64_t function = next_random(seed) % 64;
    for (int depth = 0; depth < 4; depth++, function = function / 2 + next_random(seed) % 4 / 3)
        buffer_printf(&text, "%s{\"module\":\"app.exe\",\"function\":\"f%d_%d\"}", depth ? "," : "", depth,
                      (int)function);
    buffer_append_text(&text, "]}]}");
    return buffer_finish(&text, arena);
}

static const char *groups_of(struct arena *arena, const char *const *reports, size_t *joins) {
    struct collection collection;
    collection_init(&collection);
    for (size_t i = 0; i < REPORTS; i++) {
        struct saved_report report;
        assert_true(saved_read(arena, NULL, text_slice(reports[i]), &report));
        collection_add(&collection, arena, &report, "-");
    }
    struct grouping grouping;
    groups_find(&collection, &grouping);
    struct buffer text = {0};
    size_t members = 0;
    for (size_t i = 0; i < grouping.groups.count; i++) {
        const struct group *group = &grouping.groups.items[i];
        buffer_printf(&text, "\n%s:", group->example->path);
        for (size_t j = 0; j < group->count; j++)
            buffer_printf(&text, " %s", group->members[j]->path);
        for (size_t j = 0; j < group->joins.count; j++)
            buffer_append_text(&text, group->joins.items[j]->text);
        assert_int_equal(group->joins.count, group->buckets.count - 1);
        members += group->count;
        *joins += group->joins.count;
    }
    assert_int_equal(members, REPORTS);
    collection_deinit(&collection);
    return buffer_finish(&text, arena);
}

TEST(groups_and_their_reasons_do_not_depend_on_order) {
    uint64_t seed = 1;
    size_t joins = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct arena arena = {0};
        const char *reports[REPORTS];
        const char *shuffled[REPORTS];
        for (size_t i = 0; i < REPORTS; i++) {
            size_t other = (size_t)(next_random(&seed) % (i + 1));
            shuffled[i] = reports[i] = random_report(&arena, &seed, i);
            shuffled[i] = shuffled[other];
            shuffled[other] = reports[i];
        }
        assert_string_equal(groups_of(&arena, reports, &joins), groups_of(&arena, shuffled, &joins));
        arena_deinit(&arena);
    }
    assert_true(joins > ROUNDS);
}

TEST(a_report_that_is_cut_anywhere_is_refused) {
    struct arena arena = {0};
    uint64_t seed = 1;
    struct slice whole = text_slice(random_report(&arena, &seed, 0));
    struct saved_report report;
    for (size_t size = 0; size <= whole.size; size++)
        assert_int_equal(saved_read(&arena, NULL, slice_part(whole, 0, size), &report), size == whole.size);
    arena_deinit(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modules_lose_their_builds_but_keep_their_names),
        cmocka_unit_test(functions_lose_what_a_rebuild_changes),
        cmocka_unit_test(only_whole_words_give_a_name_its_meaning),
        cmocka_unit_test(groups_and_their_reasons_do_not_depend_on_order),
        cmocka_unit_test(a_report_that_is_cut_anywhere_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
