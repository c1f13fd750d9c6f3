#include "read/text/triggers.h"

#include "base/ascii.h"

enum {
    LINE_START = '\n',
    LONGEST_TRIGGER = 32, /* more of one tells no more, and costs states */
    MOST_STATES = 65000,
    OVERLAP = 3, /* of the parts of a line: the walk is seldom deeper than this inside a trigger */
    SHORTEST_QUARTERED = 16,
    CACHE_LINE = 64,
};

static uint8_t fold(char character) {
    return (uint8_t)(ascii_is_digit(character) ? '0' : ascii_lower(character));
}

static uint16_t *step(const struct triggers *triggers, size_t state, char character) {
    return &triggers->next[(state << triggers->row_shift) + triggers->classes[(uint8_t)character]];
}

/* Bytes outside ASCII fall into few classes: a trigger only has to be found, not to be exact. Returns how many states
 * there can be. */
static size_t assign_classes(struct triggers *triggers, const struct dialect *const *dialects, size_t count) {
    enum {
        HIGH_CLASSES = 8
    };
    static const char commonest[] = "abcdefghijklmnopqrstuvwxyz0 :.\n"; /* their steps share a cache line */
    size_t states = 1;
    triggers->class_count = 1;
    for (const char *at = commonest; *at; at++)
        triggers->classes[(uint8_t)*at] = (uint8_t)triggers->class_count++;
    for (unsigned byte = 0x80; byte <= UINT8_MAX; byte++)
        triggers->classes[byte] = (uint8_t)(triggers->class_count + byte % HIGH_CLASSES);
    triggers->class_count += HIGH_CLASSES;
    for (size_t i = 0; i < count; i++)
        for (const char *const *trigger = dialects[i]->triggers; *trigger; trigger++)
            for (const char *at = *trigger; *at && at - *trigger < LONGEST_TRIGGER; at++, states++)
                if (!triggers->classes[fold(*at)])
                    triggers->classes[fold(*at)] = (uint8_t)triggers->class_count++;
    for (unsigned byte = 0; byte < 0x80; byte++)
        triggers->classes[byte] = triggers->classes[fold((char)byte)];
    while ((size_t)1 << triggers->row_shift < triggers->class_count)
        triggers->row_shift++;
    return states < MOST_STATES ? states : MOST_STATES;
}

static void add_trigger(struct triggers *triggers, struct arena *arena, const char *trigger, size_t dialect,
                        uint16_t *state_count) {
    size_t state = 0;
    if (*state_count + LONGEST_TRIGGER > MOST_STATES || triggers->dialects.count >= MOST_STATES)
        return;
    for (size_t i = 0; trigger[i] && i < LONGEST_TRIGGER; i++) {
        uint16_t *next = step(triggers, state, (char)(i == 0 && trigger[0] == '^' ? LINE_START : trigger[i]));
        if (!*next)
            *next = (*state_count)++;
        state = *next;
        triggers->depths[state] = (uint8_t)(i + 1);
    }
    ARRAY_APPEND(arena, &triggers->dialects, (struct trigger_output){(uint16_t)dialect, triggers->outputs[state]});
    triggers->outputs[state] = (uint16_t)(triggers->dialects.count - 1);
}

/* Breadth first, gives each missing step the target that the state's longest proper suffix has. */
static void complete_steps(struct triggers *triggers, uint16_t *queue, uint16_t *suffixes) {
    for (size_t head = 0, tail = 1; head < tail; head++) {
        size_t state = queue[head];
        uint16_t *row = &triggers->next[state << triggers->row_shift];
        const uint16_t *suffix_row = &triggers->next[(size_t)suffixes[state] << triggers->row_shift];
        uint16_t *last = &triggers->outputs[state];
        while (*last)
            last = &triggers->dialects.items[*last].next;
        *last = state ? triggers->outputs[suffixes[state]] : 0;
        for (size_t i = 0; i < triggers->class_count; i++) {
            if (row[i]) {
                suffixes[row[i]] = state ? suffix_row[i] : 0;
                queue[tail++] = row[i];
            } else {
                row[i] = suffix_row[i];
            }
        }
    }
}

bool triggers_build(struct triggers *triggers, struct arena *arena, const struct dialect *const *dialects,
                    size_t count) {
    *triggers = (struct triggers){0};
    size_t states = assign_classes(triggers, dialects, count);
    uint16_t *rows = arena_alloc_array(arena, (states << triggers->row_shift) + CACHE_LINE, sizeof *rows);
    triggers->outputs = arena_alloc_array(arena, states, sizeof(uint16_t));
    triggers->depths = arena_alloc(arena, states);
    uint16_t *work = arena_alloc_array(arena, 2 * states, sizeof(uint16_t));
    ARRAY_APPEND(arena, &triggers->dialects, (struct trigger_output){0});
    if (arena->failed)
        return false;
    triggers->next = rows + (0 - (uintptr_t)rows) % CACHE_LINE / sizeof *rows;
    uint16_t state_count = 1;
    for (size_t i = count; i-- > 0 && !arena->failed;)
        for (const char *const *trigger = dialects[i]->triggers; *trigger; trigger++)
            add_trigger(triggers, arena, *trigger, i, &state_count);
    if (!arena->failed)
        complete_steps(triggers, work, work + states);
    return !arena->failed;
}

static void add_found(struct triggered *found, uint16_t dialect) {
    size_t place = 0;
    while (place < found->count && found->dialects[place] < dialect)
        place++;
    if ((place < found->count && found->dialects[place] == dialect) || found->count == TRIGGERS_MOST_FOUND)
        return;
    for (size_t i = found->count++; i > place; i--)
        found->dialects[i] = found->dialects[i - 1];
    found->dialects[place] = dialect;
}

static inline void collect(const struct triggers *triggers, size_t state, struct triggered *found) {
    for (size_t output = triggers->outputs[state]; output; output = triggers->dialects.items[output].next)
        add_found(found, triggers->dialects.items[output].dialect);
}

static inline size_t visit(const struct triggers *triggers, size_t state, char character, struct triggered *found) {
    state = *step(triggers, state, character);
    collect(triggers, state, found);
    return state;
}

/* Each step waits for the one before, so four parts of a line are walked side by side. Then each walk goes on into the
 * next part, for as long as it may be inside a trigger that began before. Returns the state at the end of the last. */
static size_t walk_quarters(const struct triggers *triggers, const char *line, size_t length, struct triggered *found) {
    size_t stride = (length - OVERLAP) / 4;
    size_t part = length - 3 * stride;
    size_t states[] = {*step(triggers, 0, LINE_START), 0, 0, 0};
    for (const char *at = line; at < line + part; at++) {
        states[0] = *step(triggers, states[0], at[0]);
        states[1] = *step(triggers, states[1], at[stride]);
        states[2] = *step(triggers, states[2], at[2 * stride]);
        states[3] = *step(triggers, states[3], at[3 * stride]);
        const uint16_t *outputs = triggers->outputs;
        if (outputs[states[0]] | outputs[states[1]] | outputs[states[2]] | outputs[states[3]]) {
            collect(triggers, states[0], found);
            collect(triggers, states[1], found);
            collect(triggers, states[2], found);
            collect(triggers, states[3], found);
        }
    }
    size_t state = states[0];
    for (size_t quarter = 1; quarter < COUNT_OF(states); quarter++) {
        size_t walked = part - stride;
        while (walked < part && triggers->depths[state] > walked)
            state = visit(triggers, state, line[quarter * stride + walked++], found);
        state = triggers->depths[state] > walked ? state : states[quarter];
    }
    return state;
}

void triggers_find(const struct triggers *triggers, const char *line, struct lines *lines, struct triggered *found) {
    size_t length = strlen(line);
    found->count = 0;
    size_t state = *step(triggers, 0, LINE_START);
    if (length >= SHORTEST_QUARTERED)
        state = walk_quarters(triggers, line, length, found);
    for (size_t i = 0; length < SHORTEST_QUARTERED && i < length; i++)
        state = visit(triggers, state, line[i], found);
    state = *step(triggers, state, ' ');
    collect(triggers, state, found);
    const struct line *next = lines && triggers->depths[state] > 1 ? lines_at(lines, 1) : NULL;
    for (size_t i = 0; next && next->text[i] && triggers->depths[state] > i + 1; i++)
        collect(triggers, state = *step(triggers, state, next->text[i]), found);
}
