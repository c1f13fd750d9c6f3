#include "input/input_walk.h"

#include "base/ascii.h"
#include "base/path.h"
#include "input/bundle.h"
#include "input/input.h"
#include "input/own_report.h"
#include "input/saved_lines.h"
#include "os/this_pc.h"

#include <stdlib.h>

static const struct note too_deep = {"too-large", "this archive lies too deep in others: unpack the outer ones first"};

static const struct note linked_folder = {"unreadable",
                                          "this is a link to a folder, which is not followed: name it as an input too"};

static const struct note endless_line = {"too-large",
                                         "this line is too long for a report, so it and the rest were not read"};

static void leave_level(struct input_walk *walk) {
    struct walk_level *level = &walk->levels[--walk->depth];
    bundle_release(level->bundle);
    saved_lines_close(level->saved);
    arena_deinit(&level->arena);
}

void input_walk_deinit(struct input_walk *walk) {
    while (walk->depth)
        leave_level(walk);
    bundle_release(walk->given);
    walk->given = NULL;
}

static void fail_step(struct walk_step *step, enum file_error error) {
    step->error = error;
    step->problem = step->kind == WALK_NAMED_FILE ? input_problem_of_path(step->path, error) : input_problem(error);
}

/* NULL, and a failed step, if there are too many. */
static struct walk_level *enter_level(struct input_walk *walk, struct walk_step *step) {
    if (walk->depth == WALK_DEEPEST_FOLDER) {
        fail_step(step, FILE_FAILED);
        return NULL;
    }
    struct walk_level *level = &walk->levels[walk->depth++];
    *level = (struct walk_level){0};
    level->path = arena_copy(&level->arena, step->path);
    return level;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const struct file_entry *)left)->name, ((const struct file_entry *)right)->name);
}

/* This and the functions like it return whether `step` is one to hand out. */
static bool enter_folder(struct input_walk *walk, struct walk_step *step) {
    struct walk_level *folder = enter_level(walk, step);
    if (!folder)
        return true;
    enum file_error error = file_list(&folder->arena, step->path, &folder->listing);
    if (error) {
        leave_level(walk);
        fail_step(step, error);
    } else if (folder->listing.entries.count) {
        qsort(folder->listing.entries.items, folder->listing.entries.count, sizeof(struct file_entry), compare_names);
    }
    return error != FILE_OK;
}

static bool enter_saved(struct input_walk *walk, struct walk_step *step, struct saved_lines *lines) {
    struct walk_level *level = lines ? enter_level(walk, step) : NULL;
    if (level)
        level->saved = lines;
    else
        saved_lines_close(lines);
    if (!lines)
        fail_step(step, FILE_NO_MEMORY);
    return !level;
}

/* Beside its originals, a saved report would show each of them twice. */
static bool open_saved(struct input_walk *walk, struct walk_step *step, bool has_text) {
    bool shows_reports = step->kind == WALK_NAMED_FILE || walk->finds_saved;
    bool wanted = shows_reports || has_text;
    struct saved_lines *lines = wanted ? saved_lines_open(step->input.bundle ? NULL : step->path, step->view) : NULL;
    if (wanted)
        step->view = (struct file_view){0};
    walk_step_unload(step);
    if (!wanted || enter_saved(walk, step, lines))
        return wanted;
    walk->levels[walk->depth - 1].hides_reports = !shows_reports;
    return false;
}

static bool enter_if_container(struct input_walk *walk, struct walk_step *step) {
    struct input *input = &step->input;
    enum own_report own = own_report_kind(input->bytes);
    if (own >= OWN_REPORT_JSON)
        return open_saved(walk, step, own == OWN_REPORT_JSON_AFTER_TEXT);
    if (!archive_has_signature(input->bytes) || (walk->is_taken_whole && walk->is_taken_whole(input->bytes)))
        return true;
    if (input->bundle && input->bundle->depth == ARCHIVE_DEEPEST)
        step->problem = too_deep;
    struct walk_level *level = step->problem.id ? NULL : enter_level(walk, step);
    if (!level)
        return true;
    level->bundle = bundle_open(input->path, input->is_file, step->view, input->bundle);
    step->view = (struct file_view){0};
    walk_step_unload(step);
    if (level->bundle)
        return false;
    leave_level(walk);
    fail_step(step, FILE_NO_MEMORY);
    return true;
}

void walk_step_load(struct walk_step *step) {
    step->input.path = step->path;
    if (step->is_packed) {
        step->problem = archive_unpack(&step->input.bundle->archive, step->member, &step->view);
        step->error = step->problem.id == archive_no_memory ? FILE_NO_MEMORY : FILE_OK;
    } else if (step->is_unopened) {
        enum file_error error = input_open(step->path, &step->view);
        step->input.is_file = strcmp(step->path, "-") != 0;
        if (error) {
            step->view = (struct file_view){0};
            fail_step(step, error);
        }
    }
    step->is_packed = step->is_unopened = false;
    if (!step->input.bytes.size)
        step->input.bytes = step->view.bytes;
}

/* Only its bytes tell whether a file is an archive. */
static bool open_file(struct input_walk *walk, struct walk_step *step) {
    step->is_unopened = true;
    if (!walk->searches_archives)
        return true;
    struct saved_lines *lines = NULL;
    enum file_error error = FILE_OK;
    if (step->kind == WALK_NAMED_FILE && saved_lines_try_pipe(step->path, &lines, &step->view, &error)) {
        step->is_unopened = false;
        if (lines)
            return enter_saved(walk, step, lines);
        if (error)
            fail_step(step, error);
    }
    walk_step_load(step);
    return enter_if_container(walk, step);
}

void walk_step_unload(struct walk_step *step) {
    file_close(&step->view);
    bundle_release(step->input.bundle);
    step->input = (struct input){0};
    step->is_packed = false;
}

/* In an archive these only serve as symbols: a program's check would miss the files beside it. */
static bool is_program_or_symbols(struct slice start) {
    return slice_starts_with(start, "MZ") || slice_starts_with(start, "Microsoft C/C++ MSF");
}

/* Any text may, but a dump, whose unpacking takes long, does not. */
static bool may_hold_saved(struct slice start) {
    return slice_starts_with(start, "\xFF\xFE") || slice_until_nul(start).size == start.size;
}

/* Unpacking is left to the workers, unless the walk itself must look inside. */
static bool open_member(struct input_walk *walk, struct bundle *bundle, size_t member, bool takes_programs,
                        struct walk_step *step) {
    uint8_t peeked[UNPACKER_SIGNATURE_SIZE];
    step->input.bundle = bundle_hold(bundle);
    step->member = member;
    step->is_packed = true;
    struct slice start = archive_peek(&bundle->archive, member, peeked, sizeof peeked);
    if (is_program_or_symbols(start) && !takes_programs) {
        walk_step_unload(step);
        return false;
    }
    if (archive_has_signature(start) || may_hold_saved(start))
        walk_step_load(step);
    return enter_if_container(walk, step);
}

/* The last step in an archive tells of the members that are missing. */
static bool step_in_archive(struct input_walk *walk, struct walk_level *level, struct arena *arena,
                            struct walk_step *step) {
    const struct archive *archive = &level->bundle->archive;
    size_t member = level->next++;
    if (member == archive->members.count) {
        step->path = arena_copy(arena, level->path);
        step->problem = archive->problem;
        return step->problem.id != NULL;
    }
    const char *name = archive->members.items[member].name;
    step->path = level->bundle->depth ? arena_printf(arena, "%s/%s", level->path, name) : arena_copy(arena, name);
    return arena->failed || open_member(walk, level->bundle, member, level->checks_programs, step);
}

/* Whether a link leads into the folder that the user named, as latest -> run-17 does. */
static bool is_walked_anyway(const struct input_walk *walk, struct arena *arena, const char *link) {
    const char *root = file_real_path(arena, walk->levels[walk->levels[0].is_this_pc].path);
    const char *target = file_real_path(arena, link);
    return root && target && strncmp(target, root, strlen(root)) == 0 && strchr("/\\", target[strlen(root)]);
}

static bool step_in_folder(struct input_walk *walk, struct walk_level *level, struct arena *arena,
                           struct walk_step *step) {
    const struct file_entry *entry = &level->listing.entries.items[level->next++];
    step->path = level->is_this_pc ? arena_copy(arena, entry->name) : path_join(arena, level->path, entry->name);
    if (arena->failed)
        return true;
    if (level->is_this_pc && entry->kind == FILE_KIND_OTHER) {
        step->input.is_live_log = true;
        return true;
    }
    if (entry->kind == FILE_KIND_REGULAR)
        return open_file(walk, step);
    if (entry->kind == FILE_KIND_FOLDER && !entry->is_link)
        return enter_folder(walk, step);
    if (entry->kind == FILE_KIND_FOLDER && !is_walked_anyway(walk, arena, step->path))
        step->problem = linked_folder;
    else if (entry->kind != FILE_KIND_FOLDER && !input_is_passed_over(walk->wanted, step->path, "unknown-format"))
        fail_step(step, entry->kind == FILE_KIND_MISSING ? FILE_NOT_FOUND : FILE_NOT_REGULAR);
    return step->problem.id || arena->failed;
}

static bool step_in_saved(struct walk_level *level, bool joins, struct arena *arena, struct walk_step *step) {
    struct saved_line line;
    do {
        if (!saved_lines_next(level->saved, arena, joins && !level->hides_reports, &line))
            return false;
    } while (line.is_report && level->hides_reports && !line.error);
    step->path = arena_printf(arena, "%s:%zu", level->path, line.number);
    step->line = line.number;
    step->line_sizes = line.sizes;
    step->saved_count = line.is_report ? line.count : 0;
    step->view = line.view;
    step->input.bytes = line.text;
    if (line.error)
        fail_step(step, line.error);
    if (line.error == FILE_TOO_LARGE)
        step->problem = endless_line;
    return true;
}

struct input walk_step_take_saved(struct walk_step *step, struct arena *arena) {
    struct input report = step->input;
    if (step->line_sizes) {
        report.bytes.size = *step->line_sizes++;
        report.path =
            arena_printf(arena, "%.*s:%zu", (int)(strrchr(step->path, ':') - step->path), step->path, step->line++);
    }
    step->input.bytes = slice_from(step->input.bytes, report.bytes.size);
    return report;
}

static bool names_a_program(const struct archive *archive) {
    static const char *const programs[] = {"*.exe", "*.dll", "*.sys", NULL};
    for (size_t i = 0; i < archive->members.count; i++)
        if (ascii_matches_any(archive->members.items[i].name, programs))
            return true;
    return false;
}

static bool step_in_level(struct input_walk *walk, struct arena *arena, struct walk_step *step) {
    struct walk_level *level = &walk->levels[walk->depth - 1];
    *step = (struct walk_step){.kind = WALK_FOUND_FILE};
    if (level->saved && step_in_saved(level, walk->joins_saved, arena, step))
        return true;
    if (level->bundle && level->next <= level->bundle->archive.members.count)
        return step_in_archive(walk, level, arena, step);
    if (level->next < level->listing.entries.count)
        return step_in_folder(walk, level, arena, step);
    step->kind = WALK_FOLDER_END;
    if (walk->depth == 1) {
        step->path = arena_copy(arena, level->path);
        if (level->bundle || level->is_this_pc)
            step->problem = (struct note){"no-evidence",
                                          level->bundle ? "no dump, event log or text of a failure is in this archive"
                                                        : "Windows has kept no record of a failure on this PC"};
        if (level->bundle && !level->bundle->depth)
            step->problem.text = "no dump, event log or text of a failure is among them";
        else if (level->bundle && names_a_program(&level->bundle->archive))
            step->problem.text =
                "no dump, event log or text of a failure is in this archive. To have the program in it "
                "checked, unpack it, and give inquest the folder";
    }
    leave_level(walk);
    return walk->depth == 0;
}

static bool step_to_named(struct input_walk *walk, struct walk_step *step) {
    *step = (struct walk_step){.kind = WALK_NAMED_FILE, .path = *walk->paths++};
    walk->path_count--;
    return input_is_folder(step->path) ? enter_folder(walk, step) : open_file(walk, step);
}

static bool enter_this_pc(struct input_walk *walk, struct walk_step *step) {
    *step = (struct walk_step){.kind = WALK_FOUND_FILE, .path = "this PC"};
    walk->searches_this_pc = false;
    struct walk_level *level = enter_level(walk, step);
    if (!level)
        return true;
    level->is_this_pc = true;
    (void)this_pc_list_places(&level->arena, &level->listing);
    step->error = level->arena.failed ? FILE_NO_MEMORY : FILE_OK;
    return level->arena.failed;
}

static bool holds_dump(const struct archive *files) {
    for (size_t i = 0; i < files->members.count; i++) {
        struct slice bytes = files->members.items[i].given;
        if (slice_starts_with(bytes, "MDMP") || slice_starts_with(bytes, "PAGEDU"))
            return true;
    }
    return false;
}

static bool enter_given(struct input_walk *walk, struct walk_step *step) {
    struct bundle *bundle = walk->given;
    walk->given = NULL;
    if (bundle->archive.members.count == 1) {
        const struct archive_member *only = bundle->archive.members.items;
        *step = (struct walk_step){
            .kind = WALK_NAMED_FILE, .path = only->name, .view = {.bytes = only->given, .is_borrowed = true}};
        bundle_release(bundle);
        walk_step_load(step);
        return enter_if_container(walk, step);
    }
    *step = (struct walk_step){.kind = WALK_FOUND_FILE, .path = "these files"};
    struct walk_level *level = enter_level(walk, step);
    level->bundle = bundle;
    level->checks_programs = !holds_dump(&bundle->archive);
    return false;
}

static bool try_step(struct input_walk *walk, struct arena *arena, struct walk_step *step) {
    if (walk->depth)
        return step_in_level(walk, arena, step);
    if (walk->given)
        return enter_given(walk, step);
    return walk->path_count ? step_to_named(walk, step) : enter_this_pc(walk, step);
}

bool input_walk_next(struct input_walk *walk, struct arena *arena, struct walk_step *step) {
    while (walk->depth || walk->given || walk->path_count || walk->searches_this_pc)
        if (try_step(walk, arena, step))
            return true;
    return false;
}
