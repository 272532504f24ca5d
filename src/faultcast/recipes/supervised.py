from faultcast.recipes.recipe import Recipe

RECIPES: dict[str, Recipe] = {}
