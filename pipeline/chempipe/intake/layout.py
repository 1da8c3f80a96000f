"""Which files of a folder, an archive or a bucket are no inputs, by their names."""

import re

_UNSEEN = re.compile(
    r"\..*|.*\.md5|readme(\..*)?|.*stats\.html?|__MACOSX", re.IGNORECASE | re.DOTALL
)
_MEDIA = (".pdf", ".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".bmp", ".svg", ".eps", ".webp")
_ARTICLE_FOLDER = re.compile(r"PMC[0-9]+(\.[0-9]+)?")
_ARTICLE_XML = re.compile(r"(?:(PMC[0-9.]+)\.xml|.*\.nxml)(?:\.(?:gz|bz2|xz|zst))?", re.DOTALL)


def is_unseen(name: str) -> bool:
    """Whether a file or folder is hidden, or only describes the others."""
    return bool(_UNSEEN.fullmatch(name))


def is_media(name: str) -> bool:
    return name.lower().endswith(_MEDIA)


def is_article_xml(folder: str, name: str) -> bool:
    """Whether a file is the article in one of PMC's folders, such as `PMC7.2/PMC7.2.xml`."""
    found = _ARTICLE_FOLDER.fullmatch(folder) and _ARTICLE_XML.fullmatch(name)
    return bool(found and found[1] in (None, folder))


def is_left_out(path: str, package: str = "") -> bool:
    """Whether a file is media or lies beside an article's XML, where its folder cannot be listed.

    A folder without a version counts as PMC's only in the `package` that is named after it.
    """
    *_, folder, name = f"/{path}".split("/")
    found = _ARTICLE_FOLDER.fullmatch(folder)
    if found and (found[1] or package.startswith(f"{folder}.")):
        return not is_article_xml(folder, name)
    return is_media(name)
