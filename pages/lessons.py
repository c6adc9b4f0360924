from nbui.shell import page
from nbui.views import lessons

with page("lessons", lessons.title, lessons.follow_link) as lab:
    if lessons.current(lab):
        lessons.play(lab)
    else:
        lessons.catalogue(lab)
