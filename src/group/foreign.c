#include "group/foreign.h"

#include "blame/attribution.h"
#include "knowledge/knowledge.h"

static void complete(struct incident *incident) {
    incident_find_program(incident);
    for (size_t i = 0; i < incident->modules.count; i++) {
        struct module *module = incident->modules.items[i];
        struct known_module known;
        if (module->category == CATEGORY_UNKNOWN && knowledge_module(NULL, module, &known))
            module->category = known.category;
    }
}

void foreign_complete(struct saved_report *report) {
    for (size_t i = 0; i < report->incidents.count; i++) {
        struct incident *incident = &report->incidents.items[i]->incident;
        if (!report->incidents.items[i]->is_signed)
            complete(incident);
        attribute_owners(incident);
    }
}
