-- A store of format version 1. It never changes: every later release must open it.
PRAGMA auto_vacuum = FULL;
PRAGMA user_version = 1;
CREATE TABLE records ( id INTEGER PRIMARY KEY, owner TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, parent TEXT, size INTEGER NOT NULL, used REAL NOT NULL, UNIQUE (owner, kind, key) );
CREATE TABLE contents (id INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE, content BLOB);
INSERT INTO records VALUES (1, '2744ccd10c7533bd736ad890f9dd5cab', 'file', '236469c87425', '"mine.csv"', '236469c87425', 26, 0.0);
INSERT INTO contents VALUES (1, CAST('size,kind
1,a
2,b
3,a
4,b
' AS BLOB));
INSERT INTO records VALUES (2, '2744ccd10c7533bd736ad890f9dd5cab', 'choices', 'scottish', '""', '', 19, 0.0);
INSERT INTO contents VALUES (2, CAST('{"data":"scottish"}' AS BLOB));
INSERT INTO records VALUES (4, '2744ccd10c7533bd736ad890f9dd5cab', 'edits', '187451b848e9', '""', '187451b848e9', 64, 0.0);
INSERT INTO contents VALUES (4, CAST('{"added":[],"cells":{"0":{"size":9}},"deleted":[],"shape":[4,2]}' AS BLOB));
INSERT INTO records VALUES (5, '2744ccd10c7533bd736ad890f9dd5cab', 'choices', '236469c87425', '""', '236469c87425', 105, 0.0);
INSERT INTO contents VALUES (5, CAST('{"data":"upload","edited":"187451b848e9","families":"{\"size\":\"categorical\"}","source":"236469c87425"}' AS BLOB));
INSERT INTO records VALUES (6, '2744ccd10c7533bd736ad890f9dd5cab', 'lesson', '50054b8ac4ae', '"830688b26a37"', NULL, 64, 0.0);
INSERT INTO contents VALUES (6, CAST('title = "Mine"
[[steps]]
title = "One"
text = ""
show = "priors"' AS BLOB));
INSERT INTO records VALUES (7, '2744ccd10c7533bd736ad890f9dd5cab', 'own-lesson', '830688b26a37', '""', NULL, 14, 0.0);
INSERT INTO contents VALUES (7, CAST('"50054b8ac4ae"' AS BLOB));
INSERT INTO records VALUES (8, '2744ccd10c7533bd736ad890f9dd5cab', 'homework', '5ef887a1aedf9db0de83385d36e9676293465cd4fd3fb9a102821e35be5c8cfc', '""', NULL, 41, 0.0);
INSERT INTO contents VALUES (8, CAST('{"notes":[],"roster":"s1\ns2","seed":"7"}' AS BLOB));
INSERT INTO records VALUES (9, 'classes', 'click', '58017', '""', NULL, 1, 0.0);
INSERT INTO contents VALUES (9, CAST('0' AS BLOB));
INSERT INTO records VALUES (10, 'classes', 'code', '2744ccd10c7533bd736ad890f9dd5cab', '""', NULL, 7, 0.0);
INSERT INTO contents VALUES (10, CAST('"58017"' AS BLOB));
INSERT INTO records VALUES (11, 'class 58017', 'slide', '', '""', NULL, 196, 0.0);
INSERT INTO contents VALUES (11, CAST('{"content":{"html":"<p>How likely?</p>","language":"en","question":{"is_probability":true,"options":[],"truth":0.5,"unit":""},"revealed":false,"title":"1 of 1: One"},"is_open":true,"question":"q"}' AS BLOB));
INSERT INTO records VALUES (12, 'class 58017', 'student', '45569da57f4b7bf472d7a864ef478145', '""', NULL, 4, 0.0);
INSERT INTO contents VALUES (12, CAST('true' AS BLOB));
INSERT INTO records VALUES (13, 'class 58017', 'answer q', '45569da57f4b7bf472d7a864ef478145', '""', NULL, 4, 0.0);
INSERT INTO contents VALUES (13, CAST('0.25' AS BLOB));
