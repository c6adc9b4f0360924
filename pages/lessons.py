from nbui.lesson_files import load_lessons
from nbui.shell import page
from nbui.views import lessons

found, faults = load_lessons()
with page("lessons", lambda lab: lessons.title(lab, found), lessons.follow_link) as lab:
    if lab.pick("lesson", list(found), ""):
        lessons.play(lab, found)
    else:
        lessons.catalogue(lab, found, faults)
