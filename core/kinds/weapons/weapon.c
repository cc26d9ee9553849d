#include <backlot/weapon.h>

#include "base/maths.h"
#include "data/documents/document.h"
#include "kinds/weapons/kind.h"

const bl_weapon *bl_document_weapon(const bl_document *document) {
    return bl_document_content(document, &bl_weapons_kind);
}

const bl_posture *bl_weapon_posture(const bl_weapon *weapon, const char *id_or_name) {
    if (bl_text_is_blank(id_or_name))
        return weapon->default_posture;
    for (const bl_posture *posture = weapon->postures; posture < weapon->postures + weapon->posture_count; posture++)
        if ((posture->id && bl_text_is_same_word(posture->id, id_or_name)) ||
            (posture->name && bl_text_is_same_word(posture->name, id_or_name)))
            return posture;
    return NULL;
}

void bl_placement_rotation(const bl_placement *placement, double rotation[4]) {
    double s[3], c[3];
    for (int axis = 0; axis < 3; axis++) {
        s[axis] = bl_sin(placement->degrees[axis] * (BL_PI / 360));
        c[axis] = bl_cos(placement->degrees[axis] * (BL_PI / 360));
    }
    rotation[0] = c[1] * c[2] * s[0] + s[1] * s[2] * c[0];
    rotation[1] = s[1] * c[2] * c[0] + c[1] * s[2] * s[0];
    rotation[2] = c[1] * s[2] * c[0] - s[1] * c[2] * s[0];
    rotation[3] = c[1] * c[2] * c[0] - s[1] * s[2] * s[0];
}
