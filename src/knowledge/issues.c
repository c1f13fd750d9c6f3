#include "knowledge/base.h"

#include "base/ascii.h"
#include "base/path.h"

#include <string.h>

static bool is_named(const struct module *module, const char *alternatives) {
    if (!module || !module->name)
        return false;
    struct split_name name;
    struct split_name wanted;
    name_split_module(module, &name);
    for (; *alternatives; alternatives = next_in_run(alternatives)) {
        name_split(alternatives, &wanted);
        if (ascii_matches_exactly(name.key, wanted.key) && name_has_extension(&name, wanted.key, wanted.extension))
            return true;
    }
    return false;
}

static const struct module *faulting_module(const struct incident *incident) {
    if (incident->fault.module || incident->stack.frames.count == 0)
        return incident->fault.module;
    return incident->stack.frames.items[0].module;
}

static const struct module *find_on_stack(const struct stack *stack, const char *alternatives) {
    const struct module *rejected = NULL;
    for (size_t i = 0; i < stack->frames.count; i++) {
        const struct frame *frame = &stack->frames.items[i];
        if (frame_is_guess(frame) || frame->module == rejected)
            continue;
        if (is_named(frame->module, alternatives))
            return frame->module;
        rejected = frame->module;
    }
    return NULL;
}

static bool has_function(const struct stack *stack, const char *alternatives) {
    for (; *alternatives; alternatives = next_in_run(alternatives))
        for (size_t i = 0; i < stack->frames.count; i++) {
            const struct frame *frame = &stack->frames.items[i];
            if (frame->function && !frame_is_guess(frame) && ascii_matches_exactly(frame->function, alternatives))
                return true;
        }
    return false;
}

static bool is_loaded(const struct incident *incident, const char *alternatives) {
    for (size_t i = 0; i < incident->modules.count; i++)
        if (!incident->modules.items[i]->unloaded && is_named(incident->modules.items[i], alternatives))
            return true;
    return false;
}

static bool has_code(const struct incident *incident, const char *alternatives) {
    for (; *alternatives; alternatives = next_in_run(alternatives)) {
        uint64_t code = knowledge_parse_code(alternatives).value;
        if (optional_is(incident->code, code) || optional_is(incident->exception.code, code))
            return true;
    }
    return false;
}

static bool is_loading(const struct incident *incident, const char *alternatives) {
    for (size_t i = 0; i < incident->records.load_faults.count; i++) {
        const struct load_fault *fault = &incident->records.load_faults.items[i];
        bool is_aside = fault->predicted && fault->delayed;
        if (!is_aside &&
            ((fault->module && is_named(&(struct module){.name = path_name(fault->module)}, alternatives)) ||
             (fault->importer && is_named(&(struct module){.name = path_name(fault->importer)}, alternatives))))
            return true;
    }
    return false;
}

static bool says(const struct incident *incident, const char *pattern) {
    const struct module *program = incident_main_module(incident);
    const char *texts[] = {incident->words,
                           incident->source,
                           incident->thrown.type,
                           incident->thrown.message,
                           incident->assertion.expression,
                           incident->assertion.message,
                           incident->stated.message,
                           incident->records.service.name,
                           program ? program->path : NULL,
                           incident->fault.module ? incident->fault.module->path : NULL};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (ascii_matches(texts[i], pattern))
            return true;
    return false;
}

static const char *blamed_word(const struct module *culprit) {
    if (!culprit || culprit->is_main)
        return culprit ? "program" : "nobody";
    if (culprit->kind != UNIT_MODULE)
        return unit_kind_name(culprit->kind);
    return culprit->category == CATEGORY_UNKNOWN ? "library" : category_name(culprit->category);
}

static bool meets_one(const struct incident *incident, const struct verdict *verdict,
                      enum knowledge_condition condition, const char *word) {
    if (condition == CONDITION_MESSAGE || condition == CONDITION_SETTING)
        return condition == CONDITION_MESSAGE ? says(incident, word) : knowledge_in_setting(incident, word);
    return ascii_equal(word, condition == CONDITION_CAUSE  ? cause_name(verdict->cause)
                             : condition == CONDITION_KIND ? incident_kind_name(incident->kind)
                                                           : blamed_word(verdict->culprit));
}

/* Sets `subject` where the condition picks out one module. */
static bool meets(const struct incident *incident, const struct verdict *verdict, enum knowledge_condition condition,
                  const char *alternatives, const struct module **subject) {
    switch (condition) {
    case CONDITION_CULPRIT:
        *subject = verdict->culprit;
        return is_named(*subject, alternatives);
    case CONDITION_FAULTING:
        *subject = faulting_module(incident);
        return is_named(*subject, alternatives);
    case CONDITION_STACK:
        *subject = find_on_stack(&incident->stack, alternatives);
        return *subject != NULL;
    case CONDITION_PROCESS:
        return is_named(&(struct module){.name = incident->process}, alternatives) ||
               is_named(incident_main_module(incident), alternatives);
    case CONDITION_LOADED:
        return is_loaded(incident, alternatives);
    case CONDITION_FRAMES:
        return has_function(&incident->stack, alternatives);
    case CONDITION_LOADING:
        return is_loading(incident, alternatives);
    case CONDITION_CODES:
        return has_code(incident, alternatives);
    default:
        while (*alternatives && !meets_one(incident, verdict, condition, alternatives))
            alternatives = next_in_run(alternatives);
        return *alternatives;
    }
}

enum issue_fit {
    FIT_NO,
    FIT_UNCHECKED,
    FIT_YES,
};

/* A version of all zeroes is one that its maker never set. The timestamp then stands in for it. */
static enum issue_fit version_fit(const struct knowledge_issue *issue, const struct module *module) {
    bool names_versions = issue->version_from || issue->version_below;
    if (!names_versions && !issue->built_before)
        return FIT_YES;
    if (names_versions && module && module->version.known && module->version.value) {
        uint64_t version = module->version.value;
        bool is_fixed = issue->version_below && version >= issue->version_below;
        return version >= issue->version_from && !is_fixed ? FIT_YES : FIT_NO;
    }
    if (issue->built_before && module && module->timestamp.known && module->timestamp.value)
        return module->timestamp.value < issue->built_before ? FIT_YES : FIT_NO;
    return FIT_UNCHECKED;
}

static enum issue_fit issue_fit(const struct knowledge_base *base, const struct knowledge_issue *issue,
                                const struct incident *incident, const struct verdict *verdict) {
    const struct module *versioned = NULL;
    for (int condition = 0; condition < CONDITION_COUNT; condition++) {
        const char *alternatives = knowledge_base_text(base, issue->conditions[condition]);
        const struct module *subject = NULL;
        if (alternatives && !meets(incident, verdict, (enum knowledge_condition)condition, alternatives, &subject))
            return FIT_NO;
        if (!versioned)
            versioned = subject;
    }
    return version_fit(issue, versioned);
}

static bool is_listed(const struct known_issue *issues, size_t count, const char *id) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(issues[i].id, id) == 0)
            return true;
    return false;
}

size_t knowledge_issues(const struct knowledge *knowledge, const struct incident *incident,
                        const struct verdict *verdict, bool wants_cures, struct known_issue *issues, size_t most) {
    size_t count = 0;
    struct knowledge_base base;
    for (size_t index = 0; knowledge_base_at(knowledge, index, &base); index++)
        for (size_t i = 0; i < base.issue_count && count < most; i++) {
            const struct knowledge_issue *issue = &base.issues[i];
            const char *id = base.modules.text + issue->id;
            bool is_wanted = issue->fix && (issue->summary == 0) == wants_cures;
            enum issue_fit fit = is_wanted ? issue_fit(&base, issue, incident, verdict) : FIT_NO;
            if (fit != FIT_NO && !is_listed(issues, count, id))
                issues[count++] = (struct known_issue){id, knowledge_base_text(&base, issue->summary),
                                                       knowledge_base_text(&base, issue->fix),
                                                       knowledge_base_text(&base, issue->source), fit == FIT_UNCHECKED};
        }
    return count;
}

bool knowledge_shows_setting(const struct incident *incident, const char *setting) {
    struct knowledge_base base = knowledge_base_built_in();
    for (const struct knowledge_issue *sign = base.issues; sign < base.issues + base.issue_count; sign++)
        if (!sign->fix && strcmp(base.modules.text + sign->id, setting) == 0 &&
            issue_fit(&base, sign, incident, &(struct verdict){0}) == FIT_YES)
            return true;
    return false;
}
