from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.project.manifests.index import Manifests, package_folder
from slopscan.rules.change import Change
from slopscan.rules.rule import Hit, rule
from slopscan.wording import listed


@rule(Change, item=4, level=Level.HINT, languages="")
def new_dependency(change: Change) -> Iterator[Hit]:
    """The change adds a dependency to a manifest of Python, Node.js, Go, Rust, Maven or Gradle.

    ## Why it matters
    Each one is code that nobody here has read, to be updated and trusted for as long as the project lives.

    ## Not reported
    A new version of an existing one; one that moved between tables or manifests, or that another package of the
    repository has already; workspace siblings; indirect and frozen entries. A new package gets one finding.

    ## Example
    ```text
    # before: requirements.txt
    flask==3.0.0
    # after: requirements.txt
    flask==3.0.0
    left-pad==1.0
    ```
    Instead:
    ```text
    # before: requirements.txt
    flask==3.0.0
    # after: requirements.txt
    flask==3.1.0
    ```
    """
    before, after = change.before.once(Manifests), change.after.once(Manifests)
    remedy = "If the standard library or an existing dependency will do, use that; if not, say why it is needed."
    for manifest in filter(None, (after.at(file.after.path) for file in change.files if file.after)):
        earlier = before.every(manifest.language)
        if any(one.fault for one in earlier if one.path == manifest.path):
            continue
        known = {each.name for one in earlier for each in one.dependencies}
        known |= {one.name for one in after.every(manifest.language)}
        names = sorted({one.name for one in manifest.dependencies if one.is_chosen} - known)
        is_new_package = all(package_folder(one.path) != package_folder(manifest.path) for one in earlier)
        for group in [names] if is_new_package and names else [[name] for name in names]:
            added = listed(f"`{name}`" for name in group)
            message = (
                f"Does the project need {added}? The change adds {'them' if group[1:] else 'it'} to {manifest.path}."
            )
            yield Hit(manifest.place_of(group[0]), message, remedy, key=group[0])
