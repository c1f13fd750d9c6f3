/* A small dump holds the stacks, what they point to, and the modules whose code is on them. So it can be unwound, and
 * shows locks and thrown objects, on a machine that has none of the program's files. */
#include "tools/run/snapshot.h"

#include "base/bisect.h"
#include "base/cursor.h"
#include "format/pe/pe.h"
#include "tools/run/environment.h"

#include <stdlib.h>

enum {
    PAGE = 0x1000,
    MEGABYTE = 1024 * 1024,
    MEM_COMMIT = 0x1000,
    PAGE_READABLE = 0xEE,
    PAGE_GUARD = 0x100,
    SECTION_DISCARDABLE = 0x02000000,

    MOST_REGIONS = 1 << 18,
    VIEW_SIZE = 4 * PAGE,
    TEB_STACK_BASE_IN_POINTERS = 1,
    BELOW_STACK_POINTER = 256,
    LARGEST_STACK = 8 * MEGABYTE,
    FARTHEST_STACK_BASE = 1024 * MEGABYTE,
    STACK_WITHOUT_BASE = 64 * PAGE,
    STACK_FOLLOWED = 4 * PAGE, /* of each stack, the part whose pointers are followed */
    BEFORE_TARGET = 128,
    TARGET_SIZE = 512,
    LARGEST_SECTION = 8 * MEGABYTE,

    /* The failing thread is served first. */
    BYTES_FOR_STACKS = 256 * MEGABYTE,
    BYTES_FOR_TARGETS = 16 * MEGABYTE,
    BYTES_FOR_MODULES = 32 * MEGABYTE,
};

struct choice {
    struct snapshot *snapshot;
    const struct debuggee *debuggee;
    struct arena scratch;
    ARRAY(struct snapshot_span) spans;
    bool *module_chosen;
    uint64_t left_for_stacks;
    uint64_t left_for_targets;
    uint64_t left_for_modules;
};

struct slice snapshot_view_process(const void *source, uint64_t address) {
    const struct snapshot_source *from = source;
    return debuggee_read(from->debuggee, from->arena, address, VIEW_SIZE);
}

/* Reading a guard page would disarm it. */
static void map_address_space(struct snapshot *snapshot, const struct debuggee *debuggee) {
    uint64_t limit = arch_address(snapshot->arch, UINT64_MAX);
    struct debug_region region;
    for (uint64_t address = 0; address < limit && snapshot->regions.count < MOST_REGIONS &&
                               debuggee->debugger->region(debuggee->handle, address, &region) && region.size;
         address = region.address + region.size) {
        if (region.size > limit - region.address)
            region.size = limit - region.address + 1;
        ARRAY_APPEND(&snapshot->arena, &snapshot->regions, region);
        if (region.state != MEM_COMMIT || !(region.protect & PAGE_READABLE) || (region.protect & PAGE_GUARD))
            continue;
        size_t count = snapshot->readable.count;
        if (count && snapshot->readable.items[count - 1].end == region.address)
            snapshot->readable.items[count - 1].end += region.size;
        else
            ARRAY_APPEND(&snapshot->arena, &snapshot->readable,
                         (struct snapshot_span){region.address, region.address + region.size});
    }
}

const struct snapshot_span *snapshot_readable_at(const struct snapshot *snapshot, uint64_t address) {
    const struct snapshot_span *spans = snapshot->readable.items;
    size_t at = 0;
    BISECT(at, snapshot->readable.count, spans[at].end <= address);
    return at < snapshot->readable.count && spans[at].start <= address ? &spans[at] : NULL;
}

/* Chooses what is readable without a gap from `before` bytes before an address to `after` bytes after it. */
static struct snapshot_span choose(struct choice *choice, uint64_t *left, uint64_t address, uint64_t before,
                                   uint64_t after) {
    const struct snapshot_span *readable = snapshot_readable_at(choice->snapshot, address);
    if (!readable)
        return (struct snapshot_span){0};
    struct snapshot_span span = {address - readable->start > before ? address - before : readable->start,
                                 readable->end - address > after ? address + after : readable->end};
    if (span.end - span.start > *left)
        return (struct snapshot_span){0};
    *left -= span.end - span.start;
    ARRAY_APPEND(&choice->scratch, &choice->spans, span);
    return span;
}

static void choose_sections(struct choice *choice, uint64_t base) {
    struct pe_image image;
    if (!pe_open_file(&image, debuggee_read(choice->debuggee, &choice->scratch, base, PAGE)))
        return;
    for (size_t i = 0; i < pe_section_count(&image); i++) {
        struct pe_section section = pe_section_in(image.section_table, i);
        if (section.virtual_size <= LARGEST_SECTION && !(section.characteristics & SECTION_DISCARDABLE) &&
            section.virtual_address != image.directories[PE_DIRECTORY_RESOURCE].rva)
            choose(choice, &choice->left_for_modules, base + section.virtual_address, 0, section.virtual_size);
    }
}

static void choose_module_at(struct choice *choice, uint64_t address) {
    for (size_t i = 0; i < choice->snapshot->modules.count; i++) {
        const struct debuggee_image *image = &choice->snapshot->modules.items[i].image;
        if (address - image->base < image->size && !choice->module_chosen[i]) {
            choice->module_chosen[i] = true;
            choose_sections(choice, image->base);
        }
    }
}

static struct snapshot_span choose_target(struct choice *choice, uint64_t address) {
    struct snapshot_span span = choose(choice, &choice->left_for_targets, address, BEFORE_TARGET, TARGET_SIZE);
    if (span.end)
        choose_module_at(choice, address);
    return span;
}

/* GCC's exceptions are reached from the stack, and hold their message a step further on. */
static void choose_message(struct choice *choice, uint64_t address, struct snapshot_span span) {
    static const uint32_t gnu_cpp_class = 0x432B2B00; /* its lower half */
    uint64_t size = arch_pointer_size(choice->snapshot->arch);
    if (!span.end || address % 16 || (uint32_t)debuggee_pointer(choice->debuggee, address) != gnu_cpp_class)
        return;
    choose_target(choice, debuggee_pointer(choice->debuggee, address + 8 * size));
    choose_target(choice, debuggee_pointer(choice->debuggee, address + 9 * size));
}

/* Beyond `followed` bytes, only the modules that the words point into are chosen. */
static void follow_words(struct choice *choice, struct snapshot_span span, uint64_t followed) {
    struct arena arena = {0};
    unsigned size = arch_pointer_size(choice->snapshot->arch);
    uint64_t start = span.start & ~(uint64_t)(size - 1);
    struct cursor cursor = cursor_at(debuggee_read(choice->debuggee, &arena, start, (size_t)(span.end - start)), 0);
    while (cursor_left(&cursor) >= size) {
        uint64_t word = cursor_pointer(&cursor, size);
        if ((word >= span.start && word < span.end) || !snapshot_readable_at(choice->snapshot, word))
            continue;
        if (cursor.offset <= followed)
            choose_message(choice, word, choose_target(choice, word));
        else
            choose_module_at(choice, word);
    }
    arena_deinit(&arena);
}

/* After an overflow the stack pointer may lie below what can be read. */
static struct snapshot_span choose_stack(struct choice *choice, const struct snapshot_thread *thread) {
    uint64_t size = arch_pointer_size(choice->snapshot->arch);
    uint64_t pointer = registers_sp(&thread->registers).value;
    uint64_t base = debuggee_pointer(choice->debuggee, thread->teb + TEB_STACK_BASE_IN_POINTERS * size);
    const struct snapshot_span *top = snapshot_readable_at(choice->snapshot, base - 1);
    if (!top || base <= pointer || base - pointer > FARTHEST_STACK_BASE)
        base = pointer + STACK_WITHOUT_BASE;
    else if (!snapshot_readable_at(choice->snapshot, pointer) && pointer < top->start)
        pointer = top->start;
    return choose(choice, &choice->left_for_stacks, pointer, BELOW_STACK_POINTER,
                  base - pointer < LARGEST_STACK ? base - pointer : LARGEST_STACK);
}

static void choose_thread(struct choice *choice, struct snapshot_thread *thread) {
    uint64_t size = arch_pointer_size(choice->snapshot->arch);
    struct snapshot_span stack = choose_stack(choice, thread);
    thread->stack_start = stack.start;
    thread->stack_size = stack.end - stack.start;
    choose(choice, &choice->left_for_stacks, thread->teb, 0, size == 4 ? PAGE : 2 * PAGE);
    choose(choice, &choice->left_for_stacks,
           debuggee_pointer(choice->debuggee, thread->teb + TEB_PEB_IN_POINTERS * size), 0, PAGE);
    for (unsigned number = REGISTER_PC + 1; number-- > 0;)
        choose_target(choice, registers_get(&thread->registers, number).value);
    if (stack.end)
        follow_words(choice, stack, STACK_FOLLOWED);
}

/* A parameter may point to a thrown object, and that to its message. */
static void choose_parameters(struct choice *choice) {
    const struct debug_exception *exception = &choice->snapshot->exception;
    for (unsigned i = 0; i < exception->parameter_count; i++) {
        struct snapshot_span span =
            choose_target(choice, arch_address(choice->snapshot->arch, exception->parameters[i]));
        if (span.end)
            follow_words(choice, span, UINT64_MAX);
    }
}

static void choose_for_runtime(void *choice, uint64_t address, uint64_t size) {
    choose(choice, &(uint64_t){size}, address, 0, size);
}

static int compare_spans(const void *left, const void *right) {
    uint64_t a = ((const struct snapshot_span *)left)->start;
    uint64_t b = ((const struct snapshot_span *)right)->start;
    return (a > b) - (a < b);
}

/* A value may lie across an edge of the span, so a margin is read and masked with it. */
static void copy_span(struct choice *choice, const struct environment *environment, struct snapshot_span span) {
    struct snapshot *snapshot = choice->snapshot;
    const struct snapshot_span *readable = snapshot_readable_at(snapshot, span.start);
    uint64_t before =
        span.start - readable->start < environment->longest ? span.start - readable->start : environment->longest;
    uint64_t after = readable->end - span.end < environment->longest ? readable->end - span.end : environment->longest;
    struct arena scratch = {0};
    struct slice wider = debuggee_read(choice->debuggee, &scratch, span.start - before,
                                       (size_t)(before + span.end - span.start + after));
    struct slice part = slice_part(wider, before, span.end - span.start);
    uint8_t *copy = part.size ? arena_alloc(&snapshot->arena, part.size) : NULL;
    if (copy) {
        memcpy(copy, part.data, part.size);
        environment_mask(environment, wider, (size_t)before, copy, part.size);
        ARRAY_APPEND(&snapshot->arena, &snapshot->memory,
                     (struct memory_range){span.start, slice_make(copy, part.size)});
    }
    snapshot->arena.failed |= scratch.failed;
    arena_deinit(&scratch);
}

static void copy_chosen(struct choice *choice, uint64_t parameters) {
    struct environment environment = {0};
    if (!choice->debuggee->keeps_environment)
        environment_read(&environment, &choice->scratch, choice->debuggee, parameters);
    struct snapshot_span *spans = choice->spans.items;
    if (spans)
        qsort(spans, choice->spans.count, sizeof *spans, compare_spans);
    for (size_t i = 0; spans && i < choice->spans.count;) {
        struct snapshot_span span = spans[i];
        for (i++; i < choice->spans.count && spans[i].start <= span.end; i++)
            span.end = spans[i].end > span.end ? spans[i].end : span.end;
        copy_span(choice, &environment, span);
    }
}

void snapshot_take_memory(struct snapshot *snapshot, const struct debuggee *debuggee, uint64_t parameters) {
    struct choice choice = {.snapshot = snapshot,
                            .debuggee = debuggee,
                            .left_for_stacks = BYTES_FOR_STACKS,
                            .left_for_targets = BYTES_FOR_TARGETS,
                            .left_for_modules = BYTES_FOR_MODULES};
    choice.module_chosen = arena_alloc_array(&choice.scratch, snapshot->modules.count + 1, sizeof(bool));
    if (choice.module_chosen) {
        map_address_space(snapshot, debuggee);
        for (size_t i = 0; i < snapshot->modules.count; i++)
            choose(&choice, &choice.left_for_modules, snapshot->modules.items[i].image.base, 0, PAGE);
        for (int failing = 1; failing >= 0; failing--) {
            for (size_t i = 0; i < snapshot->threads.count; i++)
                if ((snapshot->threads.items[i].id == snapshot->exception_thread) == failing)
                    choose_thread(&choice, &snapshot->threads.items[i]);
            if (failing)
                choose_parameters(&choice);
        }
        choice.scratch.failed |= !snapshot_find_runtime_memory(snapshot, debuggee, choose_for_runtime, &choice);
        copy_chosen(&choice, parameters);
    }
    snapshot->arena.failed |= choice.scratch.failed;
    arena_deinit(&choice.scratch);
}
