ALTER TABLE todos ADD COLUMN minutes INTEGER; -- how long it is expected to take
