/* Walks the report beside its schema, which gives each string a class. One pass learns the report's names of code and
 * of people. A second rewrites each string as its class says, and drops what the schema does not vouch for. */
#include "report/redact/redact.h"

#include "base/path.h"
#include "report/json/shape_table.h"
#include "report/redact/redactor.h"

/* `key` is "" for an array's items. NULL if the schema has no such part. */
static const struct shape *part_of(const struct shape *shape, const char *key) {
    for (size_t i = 0; i < shape->part_count; i++) {
        const struct shape *part = &shapes[shape->first_part + i];
        if (!*part->key || (*part->key == *key && part->key[1] == key[1] && strcmp(part->key, key) == 0))
            return part;
    }
    return NULL;
}

static void learn_string(struct redactor *redactor, enum redact_class class, const char *text, const char *end) {
    if (class == REDACT_USER || class == REDACT_MACHINE) {
        if (redact_placeholder_end(text, end) == text)
            redact_learn_words(redactor, text, end, LESSON_PERSON);
    } else if (class == REDACT_PATH || class == REDACT_CODE_PATH) {
        redact_learn_path(redactor, text, end);
        if (class == REDACT_CODE_PATH)
            redact_learn_term(redactor, path_name(text), end, LESSON_CODE);
    } else if (class == REDACT_CODE) {
        /* A path, a URL or a value in it is no name of code. */
        if (!strpbrk(text, "\\/\"="))
            redact_learn_words(redactor, text, end, LESSON_CODE);
    } else if (class == REDACT_KEEP && strchr(text, '\\')) {
        redact_learn_term(redactor, text, end, LESSON_CODE);
    }
}

static void learn(struct redactor *redactor, const struct shape *shape, json_t *value) {
    if (shape && json_is_string(value)) {
        const char *text = json_string_value(value);
        learn_string(redactor, shape->redact, text, text + strlen(text));
    } else if (shape && json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            learn(redactor, part_of(shape, ""), json_array_get(value, i));
    } else if (shape && json_is_object(value)) {
        for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member))
            learn(redactor, part_of(shape, json_object_iter_key(member)), json_object_iter_value(member));
    }
}

static bool is_whole_path(const char *text, const char *end) {
    return redact_path_end(text, end) > text &&
           (redact_is_one_of(*text, "\\/") || text[1] == ':' || redact_extension(text, end) & TERM_CODE_EXTENSION);
}

static json_t *redact_string(struct redactor *redactor, enum redact_class class, json_t *value) {
    const char *text = json_string_value(value);
    if (class == REDACT_KEEP || !*text || (class == REDACT_CODE && !strpbrk(text, "\\/\"=@")))
        return json_incref(value);
    const char *end = text + strlen(text);
    buffer_truncate(&redactor->out, 0);
    /* Some evidence names a module by its path. */
    if (class == REDACT_CODE_PATH || (class == REDACT_CODE && is_whole_path(text, end)))
        class = REDACT_PATH;
    if (class == REDACT_CODE)
        redact_put_text(redactor, text, end, VOICE_CODE);
    else if (class == REDACT_SENTENCE || class == REDACT_MESSAGE)
        redact_put_text(redactor, text, end, class == REDACT_SENTENCE ? VOICE_OURS : VOICE_MESSAGE);
    else if (class == REDACT_PATH && !strstr(text, "://"))
        redact_put_path(redactor, text, end);
    else if (class == REDACT_PATH)
        redact_put_placeholder(redactor, SUBJECT_ADDRESS, text, end);
    else if (class == REDACT_COMMAND_LINE)
        redact_put_command_line(redactor, text, end);
    else if (class == REDACT_USER || class == REDACT_MACHINE)
        redact_put_placeholder(redactor, class == REDACT_USER ? SUBJECT_USER : SUBJECT_MACHINE, text, end);
    else
        redact_put_hidden(redactor);
    const char *result = buffer_text(&redactor->out);
    return strcmp(result, text) == 0 ? json_incref(value) : json_string_nocheck(result);
}

static json_t *redact(struct redactor *redactor, const struct shape *shape, json_t *value);

static json_t *redact_array(struct redactor *redactor, const struct shape *item, json_t *array) {
    json_t *copy = NULL;
    for (size_t i = 0; i < json_array_size(array) && !redactor->out.failed; i++) {
        json_t *before = json_array_get(array, i);
        json_t *after = redact(redactor, item, before);
        if (after == before)
            json_decref(after);
        else
            redactor->out.failed |= json_array_set_new(copy = copy ? copy : json_copy(array), i, after) != 0;
    }
    return copy ? copy : json_incref(array);
}

/* A private string that the schema requires becomes a placeholder, so that the report still opens. */
static bool is_dropped(const struct shape *shape, const json_t *value) {
    return !shape || (json_is_string(value) && shape->redact == REDACT_PRIVATE && !shape->is_required);
}

static json_t *redact_object(struct redactor *redactor, const struct shape *shape, json_t *object) {
    json_t *copy = NULL;
    for (void *member = json_object_iter(object); member && !redactor->out.failed;
         member = json_object_iter_next(object, member)) {
        const char *key = json_object_iter_key(member);
        const struct shape *part = part_of(shape, key);
        json_t *before = json_object_iter_value(member);
        json_t *after = is_dropped(part, before) ? NULL : redact(redactor, part, before);
        if (after && json_is_array(before) && strcmp(key, "stack") == 0 && json_object_get(object, "threads")) {
            redactor->stack = before;
            redactor->redacted_stack = after;
        }
        if (after == before) {
            json_decref(after);
            continue;
        }
        /* json_copy passes over a member for which there is no memory. */
        if (!copy)
            redactor->out.failed |= json_object_size(copy = json_copy(object)) != json_object_size(object);
        redactor->out.failed |= (is_dropped(part, before) ? json_object_del(copy, key)
                                                          : json_object_set_new_nocheck(copy, key, after)) != 0;
    }
    return copy ? copy : json_incref(object);
}

/* A new reference: to `value` itself if nothing in it changes. */
static json_t *redact(struct redactor *redactor, const struct shape *shape, json_t *value) {
    if (json_is_string(value))
        return redact_string(redactor, shape->redact, value);
    if (value == redactor->stack)
        return json_incref(redactor->redacted_stack);
    if (json_is_array(value))
        return part_of(shape, "") ? redact_array(redactor, part_of(shape, ""), value) : json_array();
    return json_is_object(value) ? redact_object(redactor, shape, value) : json_incref(value);
}

json_t *redact_report(const json_t *report, const char *user, const char *machine) {
    struct redactor redactor = {0};
    learn(&redactor, shapes, (json_t *)report);
    if (user)
        learn_string(&redactor, REDACT_USER, user, user + strlen(user));
    if (machine)
        learn_string(&redactor, REDACT_MACHINE, machine, machine + strlen(machine));
    json_t *copy = redact(&redactor, shapes, (json_t *)report);
    if (redactor.out.failed || redactor.arena.failed) {
        json_decref(copy);
        copy = NULL;
    }
    arena_deinit(&redactor.arena);
    buffer_deinit(&redactor.out);
    return copy;
}
