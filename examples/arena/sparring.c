#include "sparring.h"

static const bl_target fresh_dummy = {.at = {1.5, 0}, .radius = 0.5, .health = 100};

void sparring_use(sparring *self, const bl_library *library) {
    const bl_arsenal *arsenal = NULL;
    for (int i = 0; !arsenal && bl_library_at(library, i); i++)
        arsenal = bl_document_arsenal(bl_library_at(library, i));
    if (self->combat && !(arsenal && bl_combat_use(self->combat, arsenal)))
        sparring_end(self);
    self->arsenal = arsenal;
    if (self->combat || !arsenal)
        return;
    self->dummy = fresh_dummy;
    self->combat = bl_combat_create(arsenal, &(bl_combat_options){.seed = self->seed});
    if (self->combat)
        bl_combat_set_targets(self->combat, &self->dummy, 1);
}

/** Each victory earns the next weapon of the upgrade tree. */
static void take_next_weapon(sparring *self) {
    const bl_arsenal *arsenal = self->arsenal;
    self->victories++;
    if (!arsenal->upgrade_count)
        return;
    const bl_arsenal_weapon *weapon = arsenal->upgrades[self->victories % arsenal->upgrade_count].weapon;
    if (bl_combat_give(self->combat, NULL, weapon->key))
        bl_combat_equip(self->combat, weapon->slot);
}

void sparring_step(sparring *self) {
    if (!self->combat)
        return;
    bl_combat_tick(self->combat);
    if (bl_combat_attack(self->combat, self->dummy.at) == BL_NO_AMMO)
        bl_combat_reload(self->combat);
    if (self->dummy.health == 0) {
        self->dummy = fresh_dummy;
        take_next_weapon(self);
    }
}

void sparring_end(sparring *self) {
    bl_combat_destroy(self->combat);
    self->combat = NULL;
}
