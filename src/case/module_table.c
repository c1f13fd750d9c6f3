#include "case/module_table.h"

void module_table_clear(struct module_table *table) {
    table->generation++;
    table->count = 0;
}

struct module *module_table_find(const struct module_table *table, const char *name) {
    uint32_t hash = (uint32_t)module_name_hash(name);
    for (uint32_t i = hash;; i++) {
        const struct module_slot *slot = &table->slots[i % COUNT_OF(table->slots)];
        if (slot->generation != table->generation)
            return NULL;
        if (slot->hash == hash &&
            (strcmp(slot->module->name, name) == 0 || module_names_agree(slot->module->name, name)))
            return slot->module;
    }
}

bool module_table_add(struct module_table *table, struct module *module) {
    if (table->count == MODULE_TABLE_MOST)
        return false;
    uint32_t hash = (uint32_t)module_name_hash(module->name);
    uint32_t i = hash;
    while (table->slots[i % COUNT_OF(table->slots)].generation == table->generation)
        i++;
    table->slots[i % COUNT_OF(table->slots)] = (struct module_slot){module, hash, table->generation};
    table->count++;
    return true;
}
