#include "group/path.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "blame/attribution.h"
#include "format/demangle/demangle.h"
#include "group/names.h"
#include "model/recursion.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    RAREST_IN_CYCLE = 4, /* a frame of the cycle stands at least a quarter as often as the commonest */
};

static const role_set reporting_roles =
    ROLE_DISPATCHER | ROLE_HANDLING | ROLE_RAISE | ROLE_THROW | ROLE_ABORT | ROLE_HEAP_FAILURE | ROLE_THREAD_START;

static size_t readable(const struct stack *stack) {
    return stack->frames.count < PATH_FRAMES_READ ? stack->frames.count : PATH_FRAMES_READ;
}

const char *path_place(struct arena *arena, const struct module *module, struct optional offset) {
    char digits[ASCII_HEX_SIZE];
    return module && offset.known
               ? arena_join(arena, names_module(arena, module), "+0x", ascii_hex(offset.value, digits))
               : NULL;
}

/* Most frames are in the module of the one before. Start with zeroes. */
struct last_module {
    const struct module *module;
    const char *name;
};

/* Managed code goes without its module, which only some tools name. */
static struct step step_of(struct arena *arena, const struct frame *frame, struct last_module *last) {
    if (frame->module && frame->module != last->module)
        *last = (struct last_module){frame->module, names_module(arena, frame->module)};
    struct step step = {.module = frame->module && !frame_is_managed(frame) ? last->name : "",
                        .named = frame_is_named(frame),
                        .scanned = frame->trust == TRUST_SCAN};
    step.site = frame->offset.known ? frame->offset.value : frame->function_offset.value;
    if (!step.site)
        step.site = frame->source_line;
    if (frame->function) {
        const char *function = names_function(
            arena, frame->runtime == RUNTIME_DOTNET ? demangle_dotnet(arena, frame->function) : frame->function);
        step.key = *step.module ? arena_join(arena, step.module, "!", function) : function;
        if (!step.named && frame->function_offset.known)
            step.key = arena_printf(arena, "%s+0x%" PRIx64, step.key, frame->function_offset.value);
        if (step.named || frame->function_offset.value <= FARTHEST_BELIEVED_EXPORT)
            step.meaning = names_meaning(function);
    }
    step.label = step.named ? step.key : path_place(arena, frame->module, frame->offset);
    if (!step.label)
        step.label = step.key ? step.key : step.module;
    if (!step.key)
        step.key = step.label;
    return step;
}

static void add_once(struct path *path, struct step step, size_t depth) {
    for (size_t i = 0; i < path->count; i++)
        if (strcmp(path->steps[i].label, step.label) == 0)
            return;
    if (!path->count)
        path->depth = depth;
    path->steps[path->count++] = step;
}

static bool is_passing_hook(const struct frame *frame, size_t depth, const struct module *culprit) {
    return depth && frame->owner == CODE_OWNER_INJECTED &&
           !(culprit && frame->module && module_names_agree(culprit->name, frame->module->name));
}

static void find_own(struct arena *arena, const struct stack *stack, const struct module *culprit, struct path *path) {
    struct last_module last = {0};
    bool is_hosted = false;
    for (size_t depth = 0; depth < readable(stack); depth++)
        is_hosted |= frame_is_managed(&stack->frames.items[depth]) && stack->frames.items[depth].unit;
    for (size_t depth = 0; depth < readable(stack) && path->count < PATH_LONGEST; depth++) {
        const struct frame *frame = &stack->frames.items[depth];
        if ((!frame->module && !frame->function) || is_passing_hook(frame, depth, culprit))
            continue;
        /* A virtual machine's own frames only carry the calls of the code that it runs. */
        if (frame->part == PART_MESSENGER && frame_unit(frame) &&
            (frame_unit(frame)->category == CATEGORY_ENGINE || frame->runtime == RUNTIME_PYTHON) && is_hosted)
            continue;
        bool system = frame->owner == CODE_OWNER_SYSTEM && !frame_is_managed(frame);
        role_set roles = frame->roles;
        if (path->count && ((system && !frame_is_guess(frame)) || (roles & ROLE_THREAD_START))) {
            path->entered = true;
            return;
        }
        /* An export near the address is too little reason to drop one of the program's frames. */
        if (system || (frame_is_named(frame) && (roles & (ROLES_HELPING | ROLE_THREAD_START)))) {
            path->roles |= path->count ? 0 : roles;
            continue;
        }
        struct step step = step_of(arena, frame, &last);
        if (!(step.meaning & NAME_FRAMEWORK))
            add_once(path, step, depth);
    }
}

static void find_system(struct arena *arena, const struct stack *stack, struct path *path) {
    struct last_module last = {0};
    path->in_system = true;
    for (size_t depth = 0; depth < readable(stack) && path->count < PATH_LONGEST; depth++) {
        const struct frame *frame = &stack->frames.items[depth];
        if ((frame->module || frame->function) && !(frame->roles & reporting_roles) &&
            !(path->count && frame->trust == TRUST_SCAN))
            add_once(path, step_of(arena, frame, &last), depth);
    }
}

void path_find(struct arena *arena, const struct stack *stack, const struct module *culprit, struct path *path) {
    *path = (struct path){0};
    find_own(arena, stack, culprit, path);
    if (!path->count)
        find_system(arena, stack, path);
}

static int compare_steps(const void *left, const void *right) {
    return strcmp(((const struct step *)left)->label, ((const struct step *)right)->label);
}

/* Counting, unlike looking for a period, also finds a recursion whose way depends on its data. */
void path_find_cycle(struct arena *arena, const struct stack *stack, struct path *path) {
    *path = (struct path){0};
    const struct frame *frames = stack->frames.items;
    size_t times[PATH_FRAMES_READ] = {0};
    struct last_module last = {0};
    size_t most = 0;
    stack_tally(stack, readable(stack), frames_same_function, times);
    for (size_t depth = 0; depth < readable(stack); depth++)
        most = times[depth] > most ? times[depth] : most;
    struct step *steps = most > 1 ? arena_alloc_array(arena, readable(stack), sizeof *steps) : NULL;
    size_t count = 0;
    for (int pass = 0; steps && pass < 2 && !count; pass++) {
        path->in_system = pass == 1;
        for (size_t depth = 0; depth < readable(stack); depth++)
            if (times[depth] > 1 && times[depth] * RAREST_IN_CYCLE >= most &&
                (path->in_system || !(frames[depth].owner == CODE_OWNER_SYSTEM || (frames[depth].roles & ROLE_HELPER))))
                steps[count++] = step_of(arena, &frames[depth], &last);
    }
    if (count)
        qsort(steps, count, sizeof *steps, compare_steps);
    for (size_t i = 0; i < count && path->count < PATH_LONGEST; i++)
        add_once(path, steps[i], 0);
}

const char *path_places(struct arena *arena, const struct stack *stack, size_t most) {
    struct buffer places = {0};
    size_t count = 0;
    for (size_t depth = 0; depth < readable(stack) && count < most; depth++) {
        const struct frame *frame = &stack->frames.items[depth];
        if (frame->is_inline || !frame->module || frame->owner == CODE_OWNER_SYSTEM)
            continue;
        if (!frame->offset.known)
            break;
        buffer_append_text(&places, count++ ? " < " : "");
        buffer_append_text(&places, path_place(arena, frame->module, frame->offset));
    }
    const char *text = buffer_finish(&places, arena);
    return count > 1 ? text : NULL;
}
