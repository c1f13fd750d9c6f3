/* What the readers of a saved report and of its incidents share. */
#ifndef READ_SAVED_PARTS_H
#define READ_SAVED_PARTS_H

#include "base/json_scan.h"
#include "read/saved/saved.h"

/* Sets `result` to the value from `first` to `last` that `name_of` spells as the next string; else leaves it. */
#define READ_ENUM(scan, result, type, name_of, first, last)                                                            \
    do {                                                                                                               \
        struct slice word = json_scan_raw_text(scan);                                                                  \
        int value = (first);                                                                                           \
        while (value <= (last) && !spells(word, name_of((type)value)))                                                 \
            value++;                                                                                                   \
        if (value <= (last))                                                                                           \
            (result) = (type)value;                                                                                    \
    } while (0)

/* Goes through an object's members, or an array's items, and through nothing if the value is of another type. */
#define EACH_MEMBER(scan, key) for (bool open = json_scan_object(scan); open && json_scan_member(scan, &(key));)
#define EACH_ITEM(scan) for (bool open = json_scan_array(scan); open && json_scan_item(scan);)

static inline bool spells(struct slice word, const char *name) {
    return name && word.size && word.data[0] == (uint8_t)*name && slice_spells(word, name);
}

/* A second scan, of the next value alone, which the first passes over. */
static inline struct json_scan branch(struct json_scan *scan) {
    return (struct json_scan){.text = json_scan_skip(scan), .arena = scan->arena};
}

/* For small objects, as each call starts from the top. */
static inline struct json_scan member_of(struct json_scan object, const char *wanted) {
    struct slice key;
    EACH_MEMBER(&object, key) {
        struct json_scan value = branch(&object);
        if (spells(key, wanted))
            return value;
    }
    return (struct json_scan){.arena = object.arena};
}

static inline const char *text_in(struct json_scan object, const char *wanted) {
    struct json_scan value = member_of(object, wanted);
    return json_scan_text(&value);
}

static inline struct optional number_in(struct json_scan object, const char *wanted) {
    struct json_scan value = member_of(object, wanted);
    return json_scan_number(&value);
}

static inline bool flag_in(struct json_scan object, const char *wanted) {
    struct json_scan value = member_of(object, wanted);
    return json_scan_flag(&value);
}

/* Frames name their modules before the list of them is read, so they get stand-ins at first, which may be shared. */
struct module *saved_read_module_name(struct json_scan *scan);

void saved_read_stack(struct json_scan *scan, struct familiar *familiar, struct stack *stack);
void saved_read_modules(struct json_scan *scan, struct familiar *familiar, struct incident *incident, bool unloaded);
void saved_read_incident(struct json_scan *scan, struct familiar *familiar, struct saved_incident *saved);

#endif
