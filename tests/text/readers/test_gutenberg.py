import pytest

from lmexplorer.text.options import Reading
from lmexplorer.text.readers.sources import read_documents

HEADER = (
    "The Project Gutenberg eBook of Rain, by A. Writer\n\nThis eBook is for the use of anyone anywhere.\n\n"
    "Title: Rain\n\n*** START OF THE PROJECT GUTENBERG EBOOK RAIN ***\n\nProduced by Someone\n\n"
)
END = "\n\n*** END OF THE PROJECT GUTENBERG EBOOK RAIN ***\n"
LICENCE = (
    "\nUpdated editions will replace the previous one.\n\n"
    + "Terms about Project Gutenberg.\n\nMore terms.\n\n" * 30
    + "This eBook is for the use of anyone anywhere.\n\n"
)
LAST_WORDS = "Join our newsletter to hear\nabout new eBooks.\n"
SMALL_PRINT = "Legal notes.\n\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
OLD_HEADER = "**The Project Gutenberg Etext of Rain**\n\n" + SMALL_PRINT

BOOKS = {
    "today's": HEADER + "It rained." + END + LICENCE + LAST_WORDS,
    "with a last line": HEADER + "It rained.\n\nEnd of Project Gutenberg's Rain, by \nA. Writer" + END,
    "licence cut short": HEADER + "It rained." + END + LICENCE + "Ask Project Gutenberg.\n\n",
    "markers alone": "*** START OF THIS PROJECT GUTENBERG EBOOK 1 ***\nIt rained." + END + "Licence\n\n",
    "old": OLD_HEADER + "It rained.\n\nEnd of The Project Gutenberg Etext of Rain\n",
    "old with no last line": OLD_HEADER + "It rained.\n",
    "small print last": HEADER + "It rained." + END + "\nThis file should be named r.txt\n\n" + SMALL_PRINT,
}


@pytest.mark.parametrize("book", BOOKS.values(), ids=BOOKS)
@pytest.mark.parametrize("joined", ["{0}", "Before.\n{0}After.\n", "{0}{0}", "{0}Between.\n\n{0}After."])
def test_only_the_header_and_licence_go(book, joined, write):
    (document,) = read_documents(write("a.txt", joined.format(book).replace("\n", "\r\n")), Reading())
    assert document.text.split() == joined.format(" It rained. ").split()


def test_an_essay_about_the_project_stays_whole(write):
    essay = (
        "Project Gutenberg's books, by and large, are old.\nI saw “End of Project Gutenberg's Rain” there.\n"
    )
    assert read_documents(write("a.txt", essay), Reading())[0].text == essay
    joined = read_documents(write("b.txt", BOOKS["today's"] + essay), Reading())[0].text
    assert joined.split() == ("It rained. " + essay).split()
