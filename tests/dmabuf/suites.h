#ifndef SUITES_H
#define SUITES_H

void test_images(void);
void test_video(void);
void test_targets(void);
void test_color_transforms(void);
void test_fences(void);
void test_pending_fences(void);
void test_refusals(void);
void test_lifetimes(void);

#endif
