import pytest

FAULT = "const rate = member ? 5 : 5;"
PAGES = {
    "a.vue": f"<template>\n  <p>é {{{{ a ? 1 : 1 }}}}</p>\n</template>"
    f'<script setup lang="ts" generic="T extends A<B>">\n{FAULT}\n</script>',
    "a.svelte": f'<script context="module">let a = 1</script>\n\n<script>\n{FAULT}\n</script>\n<p>{{a ? 1 : 1}}</p>',
    "a.astro": f"---\nconst title: string = 'a';\n\n{FAULT}\n---\n<p>{{a ? 1 : 1}}</p>",
    "a.html": f'<!-- <script>{FAULT}</script> -->\n<script type="text/template">{FAULT}</script>\n'
    f"<SCRIPT>\n{FAULT}</SCRIPT>",
}


@pytest.mark.parametrize("path", PAGES)
def test_script_blocks_are_judged_at_their_true_lines(repo, path):
    assert repo.write({path: PAGES[path]}).found(all=True) == [("identical-branches", path, 4)]


def test_names_that_only_the_markup_uses_are_used(repo):
    script = 'import Badge from "./Badge.vue";\nfunction greet() {\n  alert("Hello");\n}'
    page = f'<script setup>\n{script}\n</script>\n<template><badge @click="greet" /></template>\n'
    repo.write({"package.json": '{"private": true}', "Badge.vue": "<template><b /></template>", "App.vue": page})
    assert repo.scan(all=True).findings == ()
