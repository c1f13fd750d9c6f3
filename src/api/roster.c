#include "api/roster.h"

#include "os/thread.h"
#include "report/print/print.h"

#include <stdlib.h>

enum {
    PIECE_ITEMS = 512,
    PIECES_AT_ONCE = 32,
};

struct roster *roster_create(size_t jobs) {
    struct roster *roster = calloc(1, sizeof *roster);
    if (roster) {
        collection_init(&roster->collection);
        roster->jobs = jobs;
    }
    if (!roster || !roster->collection.arena.failed)
        return roster;
    free(roster);
    return NULL;
}

void roster_destroy(struct roster *roster) {
    if (!roster)
        return;
    json_decref(roster->whole);
    collection_deinit(&roster->collection);
    free(roster);
}

static void share_members(struct document *document, json_t *copy, json_t *original) {
    for (void *it = json_object_iter(original); it; it = json_object_iter_next(original, it))
        document_share(document, copy, json_object_iter_key(it), json_object_iter_value(it));
}

static json_t *make_whole(const struct grouping *grouping, json_t *root) {
    struct document document = {.root = json_object()};
    share_members(&document, document.root, root);
    json_t *groups = document_array(&document, document.root, "groups");
    for (size_t i = 0; i < grouping->groups.count; i++)
        share_members(&document, document_object(&document, groups, NULL),
                      json_array_get(json_object_get(root, "groups"), i));
    groups_add_members(&document, document.root, grouping);
    if (document.failed)
        document_deinit(&document);
    return document.root;
}

json_t *roster_whole_tree(struct roster *roster, json_t *root) {
    monitor_enter(roster->collection.lock);
    if (!roster->whole)
        roster->whole = make_whole(&roster->grouping, root);
    json_t *whole = roster->whole;
    monitor_leave(roster->collection.lock);
    return whole;
}

/* A group's first item is all but its members. */
struct place {
    size_t group;
    size_t item;
};

/* Some items in a row, which one thread turns into text. */
struct piece {
    struct place start;
    struct page page;
};

struct writing {
    const struct roster *roster;
    const json_t *groups;
    struct writer writer;
    inq_status status;
    struct piece pieces[PIECES_AT_ONCE];
    size_t count;
    atomic_size_t next;
};

static void flush(struct writing *writing, struct page *page) {
    struct buffer *text = &page->text;
    if (writing->status == INQ_OK && text->failed)
        writing->status = INQ_NO_MEMORY;
    if (writing->status == INQ_OK && writing->writer.write(writing->writer.user, buffer_text(text), text->size) != 0)
        writing->status = INQ_STOPPED;
    buffer_truncate(text, 0);
}

/* A value without its line's end, and without so many of its last characters. */
static void put(struct page *page, const char *before, const json_t *value, size_t cut) {
    buffer_append_text(&page->text, before);
    print_json(page, value);
    if (!page->text.failed)
        buffer_truncate(&page->text, page->text.size - 1 - cut);
}

static struct place place_after(const struct grouping *grouping, struct place at) {
    bool is_last = at.item == grouping->groups.items[at.group].member_count;
    return is_last ? (struct place){at.group + 1, 0} : (struct place){at.group, at.item + 1};
}

static void put_piece(const struct writing *writing, struct place at, struct page *page) {
    const struct grouping *grouping = &writing->roster->grouping;
    struct document document = {.root = json_array()};
    for (size_t i = 0; i < PIECE_ITEMS && at.group < grouping->groups.count; i++, at = place_after(grouping, at)) {
        const struct group *group = &grouping->groups.items[at.group];
        if (at.item) {
            group_member_json(&document, document.root, group, at.item - 1);
            put(page, at.item > 1 ? "," : "", json_array_get(document.root, 0), 0);
            (void)json_array_clear(document.root);
        } else {
            put(page, at.group ? "," : "[", json_array_get(writing->groups, at.group), strlen("}"));
            buffer_append_text(&page->text, ",\"members\":[");
        }
        buffer_append_text(&page->text, at.item == group->member_count ? "]}" : "");
    }
    page->text.failed |= document.failed;
    document_deinit(&document);
}

/* On a copy of the page, as neighbours in the array would share cache lines. */
static void work(void *shared) {
    struct writing *writing = shared;
    for (size_t i = 0; (i = writing->next++) < writing->count;) {
        struct page page = writing->pieces[i].page;
        put_piece(writing, writing->pieces[i].start, &page);
        writing->pieces[i].page = page;
    }
}

static void write_groups(struct writing *writing) {
    const struct grouping *grouping = &writing->roster->grouping;
    for (struct place at = {0}; writing->status == INQ_OK && at.group < grouping->groups.count;) {
        for (writing->count = 0; writing->count < PIECES_AT_ONCE && at.group < grouping->groups.count;) {
            writing->pieces[writing->count++].start = at;
            for (size_t i = 0; i < PIECE_ITEMS && at.group < grouping->groups.count; i++)
                at = place_after(grouping, at);
        }
        writing->next = 0;
        size_t jobs = thread_job_count(writing->roster->jobs);
        thread_run_workers(jobs < writing->count ? jobs : writing->count, work, writing);
        for (size_t i = 0; i < writing->count; i++)
            flush(writing, &writing->pieces[i].page);
    }
    for (size_t i = 0; i < PIECES_AT_ONCE; i++)
        page_deinit(&writing->pieces[i].page);
}

inq_status roster_write_json(const struct roster *roster, json_t *root, struct writer writer) {
    struct writing writing = {.roster = roster, .groups = json_object_get(root, "groups"), .writer = writer};
    struct page page = {0};
    for (void *it = json_object_iter(root); it; it = json_object_iter_next(root, it)) {
        const json_t *value = json_object_iter_value(it);
        buffer_printf(&page.text, "%c\"%s\":", it == json_object_iter(root) ? '{' : ',', json_object_iter_key(it));
        if (value != writing.groups || !json_array_size(value)) {
            put(&page, "", value, 0);
            continue;
        }
        flush(&writing, &page);
        write_groups(&writing);
        buffer_append_char(&page.text, ']');
    }
    buffer_append_text(&page.text, "}\n");
    flush(&writing, &page);
    page_deinit(&page);
    return writing.status;
}
