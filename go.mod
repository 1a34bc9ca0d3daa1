module fullrestrict

go 1.26
