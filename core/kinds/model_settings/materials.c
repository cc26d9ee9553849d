#include "kinds/model_settings/materials.h"

#include "base/text.h"

#include <string.h>

enum { UNKNOWN, METAL, WOOD, GLASS, PLASTIC, RUBBER, CARDBOARD, CLOTH, STONE, PLANT };

const char *const bl_model_material_names[] = {"Unknown",   "Metal", "Wood",  "Glass", "Plastic", "Rubber",
                                               "Cardboard", "Cloth", "Stone", "Plant", NULL};

const bl_model_material bl_model_materials[BL_MATERIAL_COUNT] = {
    {"Unknown", 80, 0.5, 0.3},  {"Metal", 100, 1.01, 0.2}, {"Wood", 50, 1.25, 0.3},       {"Glass", 300, 0.61, 0.2},
    {"Plastic", 70, 0.8, 0.35}, {"Rubber", 150, 1.8, 0.5}, {"Cardboard", 15, 1.25, 0.05}, {"Cloth", 30, 1.8, 0.03},
    {"Stone", 1500, 1.25, 0.1}, {"Plant", 50, 1.8, 0.05},
};

typedef struct known_surface {
    const char *name;
    int material;
} known_surface;

/* In the order of strcmp(). */
static const known_surface surfaces[] = {
    {"BIN_BAG", CLOTH},
    {"CAR", METAL},
    {"CARDBOARDBOX", CARDBOARD},
    {"CARPET", CLOTH},
    {"CAR_MOVINGCOMPONENT", METAL},
    {"CAR_PANEL", METAL},
    {"CONCRETE_BEACH", STONE},
    {"CONTAINER", METAL},
    {"CORNFIELD", PLANT},
    {"DEFAULT", UNKNOWN},
    {"DOOR", WOOD},
    {"FIRE_HYDRANT", METAL},
    {"FLOORBOARD", WOOD},
    {"FLOORCONCRETE", STONE},
    {"FLOORMETAL", METAL},
    {"FLOWERBED", PLANT},
    {"GARAGE_DOOR", METAL},
    {"GIRDER", METAL},
    {"GLASS", GLASS},
    {"GLASS_WINDOWS_LARGE", GLASS},
    {"GLASS_WINDOWS_SMALL", GLASS},
    {"GRAVEL", STONE},
    {"HAY_BALE", PLANT},
    {"HEDGE", PLANT},
    {"LAMP_POST", METAL},
    {"METAL_BARREL", METAL},
    {"METAL_CHAIN_FENCE", METAL},
    {"METAL_DUMPSTER", METAL},
    {"METAL_GATE", METAL},
    {"NEWS_VENDOR", METAL},
    {"PAINTED_GROUND", STONE},
    {"PAVEMENT", STONE},
    {"PLASTIC", PLASTIC},
    {"PLASTICBARRIER", PLASTIC},
    {"PLASTIC_CONE", PLASTIC},
    {"PLASTIC_DUMPSTER", PLASTIC},
    {"P_711SHELF1", WOOD},
    {"P_711SHELF2", WOOD},
    {"P_711SHELF3", WOOD},
    {"P_BARTABLE", WOOD},
    {"P_OFFICEDESK", WOOD},
    {"P_RESTUARANTTABLE", WOOD},
    {"P_RUBBLE", STONE},
    {"RAILTRACK", METAL},
    {"ROCK_CLIFF", STONE},
    {"ROCK_DRY", STONE},
    {"ROCK_WET", STONE},
    {"RUBBER", RUBBER},
    {"SCAFFOLD_POLE", METAL},
    {"STAIRSCARPET", CLOTH},
    {"STAIRSMETAL", METAL},
    {"STAIRSSTONE", STONE},
    {"STAIRSWOOD", WOOD},
    {"TARMAC", STONE},
    {"THICK_METAL_PLATE", METAL},
    {"THIN_METAL_SHEET", METAL},
    {"TRANSPARENT_CLOTH", CLOTH},
    {"TRANSPARENT_STONE", STONE},
    {"UNBREAKABLE_GLASS", GLASS},
    {"VEGETATION", PLANT},
    {"WHEELBASE", RUBBER},
    {"WOOD_BENCH", WOOD},
    {"WOOD_CRATES", WOOD},
    {"WOOD_PICKET_FENCE", WOOD},
    {"WOOD_RANCH_FENCE", WOOD},
    {"WOOD_SLATTED_FENCE", WOOD},
    {"WOOD_SOLID", WOOD},
    {"WOOD_THIN", WOOD},
};

int bl_material_of_surface(const char *surface) {
    for (int low = 0, high = BL_COUNT(surfaces); low < high;) {
        int middle = (low + high) / 2, order = strcmp(surface, surfaces[middle].name);
        if (order == 0)
            return surfaces[middle].material;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    /* The game has several worn kinds of each of these. */
    const char *last_word = strrchr(surface, '_');
    bool is_paving = bl_text_starts_with(surface, "TARMAC_") || bl_text_starts_with(surface, "PAVEMENT_") ||
                     bl_text_equal(last_word, "_CONCRETE");
    return is_paving ? STONE : UNKNOWN;
}

const char *bl_surface_nearest(const char *surface) {
    return bl_names_nearest(BL_NAMES(surfaces, BL_COUNT(surfaces), name), surface);
}
