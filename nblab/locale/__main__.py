"""Start or update a language's catalogue: python -m nblab.locale zh

It needs Babel, which `python run.py test` installs. Fill in each empty `msgstr` of `nblab/locale/LANGUAGE/messages.po`,
and run it again to compile them; no code changes. Keep every `{field}` and `$formula$`, and give two names of one
example different words. The tests fail on a missing or stale entry, and on fields that differ from the English. An
example's columns and levels are reworded only where they are shown.
"""

from argparse import ArgumentParser

from nblab.locale.updating import update, write

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("language", help="its code, such as zh or fr")
    name = parser.parse_args().language
    write(update(name), name)
    print(f"Fill in any empty msgstr of nblab/locale/{name}/messages.po, and then run this again.")
